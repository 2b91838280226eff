import { type Check, type DriftSettings, peak, verbs } from "@qualm/core";

/** An agent's habits: how often each trait showed while they were learned, and a CUSUM for each since. */
export interface Baseline {
  learned: number;
  counts: Record<string, number>;
  /** How often each trait came or went from one action to the next, which is seldom for an agent that works in bursts. */
  switches: Record<string, number>;
  previous: string[];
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
/** Less than `least` is sampling noise. More than `most` would leave a lasting change with no evidence. */
const stickinessBounds = { least: 0.15, most: 0.9 };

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
  return { learned: 0, counts: {}, switches: {}, previous: [], sums: {} };
}

/** The chance that an action just copies these traits from the one before: their autocorrelation at lag 1. */
function stickinessOf({ learned, counts, switches }: Baseline, some: readonly string[]): number {
  let seen = 0;
  let byChance = 0;
  for (const trait of some) {
    const count = counts[trait] ?? 0;
    seen += switches[trait] ?? 0;
    byChance += 2 * count * (1 - count / learned);
  }
  const stickiness = byChance > 0 ? 1 - seen / byChance : 0;
  return stickiness < stickinessBounds.least ? 0 : Math.min(stickiness, stickinessBounds.most);
}

/** The log-likelihood ratio of a risen share against the usual one, where the trait is a two-state Markov chain. */
function evidenceOfRise(usual: number, learned: number, stickiness: number, had: boolean, has: boolean): number {
  const independentActions = (learned * (1 - stickiness)) / (1 + stickiness);
  // One standard error up: a baseline that came out low by chance would otherwise raise alerts for ever.
  const expected = Math.max(rarest, usual + Math.sqrt((usual * (1 - usual)) / independentActions));
  if (expected >= 1) return 0;
  const risen = (expected * oddsRatio) / (1 + expected * (oddsRatio - 1));
  const likelihood = (share: number): number =>
    (had === has ? stickiness : 0) + (1 - stickiness) * (has ? share : 1 - share);
  return Math.log(likelihood(risen) / likelihood(expected));
}

/** Learns from an action or, once the baseline is frozen, tests it: a one-sided CUSUM for each trait. */
export function observe(
  baseline: Baseline,
  present: ReadonlySet<string>,
  settings: DriftSettings["baseline"],
): Shift | undefined {
  const { learned, counts, switches, previous, sums } = baseline;
  baseline.previous = [...present];
  if (learned < settings.actions) {
    baseline.learned++;
    for (const trait of present) counts[trait] = (counts[trait] ?? 0) + 1;
    for (const trait of traits) {
      if (present.has(trait) !== previous.includes(trait)) switches[trait] = (switches[trait] ?? 0) + 1;
    }
    return undefined;
  }
  // A rare trait shows too seldom to tell whether it comes in bursts, so the agent's other traits speak for it.
  const overall = stickinessOf(baseline, traits);
  for (const trait of traits) {
    const usual = (counts[trait] ?? 0) / learned;
    const stickiness = Math.max(overall, stickinessOf(baseline, [trait]));
    const evidence = evidenceOfRise(usual, learned, stickiness, previous.includes(trait), present.has(trait));
    sums[trait] = Math.max(0, (sums[trait] ?? 0) + evidence);
    if (sums[trait] < settings.threshold) continue;
    baseline.sums = {};
    return { trait, usual };
  }
  return undefined;
}
