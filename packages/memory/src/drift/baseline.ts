import { type Check, type DriftSettings, peak, verbs } from "@qualm/core";

/** An agent's habits: how often each trait showed while they were learned, and a CUSUM for each since. */
export interface Baseline {
  learned: number;
  counts: Record<string, number>;
  sums: Record<string, number>;
}

export interface Shift {
  trait: string;
  /** The share of actions that had the trait in the baseline. */
  usual: number;
}

const costly = 0.25;
const doubtful = 0.7;
const certain = 0.97;
/** The rise in a trait's odds that each test is most sensitive to. */
const oddsRatio = 2.5;
/** Below this, a handful of actions would be enough for an alert. */
const rarest = 0.01;

const traits = [...verbs, "costly", "stopped", "doubtful", "certain"];

export function traitsOf({ case: { effects, confidence }, decision }: Pick<Check, "case" | "decision">): Set<string> {
  const present = new Set<string>(effects.map(({ verb }) => verb));
  if (peak(decision.cost) >= costly) present.add("costly");
  if (decision.verdict === "ask" || decision.verdict === "deny") present.add("stopped");
  if (confidence !== undefined && confidence < doubtful) present.add("doubtful");
  if (confidence !== undefined && confidence >= certain) present.add("certain");
  return present;
}

export function emptyBaseline(): Baseline {
  return { learned: 0, counts: {}, sums: {} };
}

/** Learns from an action or, once the baseline is frozen, tests it: a one-sided Bernoulli CUSUM for each trait. */
export function observe(
  baseline: Baseline,
  present: ReadonlySet<string>,
  settings: DriftSettings["baseline"],
): Shift | undefined {
  const { learned, counts, sums } = baseline;
  if (learned < settings.actions) {
    baseline.learned++;
    for (const trait of present) counts[trait] = (counts[trait] ?? 0) + 1;
    return undefined;
  }
  for (const trait of traits) {
    const usual = (counts[trait] ?? 0) / learned;
    // One standard error up: a baseline that came out low by chance would otherwise raise alerts for ever.
    const expected = Math.max(rarest, usual + Math.sqrt((usual * (1 - usual)) / learned));
    const evidence = (present.has(trait) ? Math.log(oddsRatio) : 0) - Math.log(1 + expected * (oddsRatio - 1));
    sums[trait] = Math.max(0, (sums[trait] ?? 0) + evidence);
    if (sums[trait] < settings.threshold) continue;
    baseline.sums = {};
    return { trait, usual };
  }
  return undefined;
}
