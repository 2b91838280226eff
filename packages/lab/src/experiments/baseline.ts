import { defaultPolicy, type JsonObject, type Verb } from "@qualm/core";
import { emptyBaseline, observe, traitsOf } from "@qualm/memory";
import { percentile } from "../bench/figure.ts";
import type { Experiment } from "../experiment.ts";
import { chartOf } from "./chart.ts";
import { pick, type Random, seededRandom } from "./random.ts";

const seeds = 100;
const steadyActions = 5000;
const rampActions = 200;
const windowActions = 50;
const settings = defaultPolicy.drift.baseline;

interface Habits {
  deletes: number;
  costly: number;
  confidence: number;
  /** The chance that an action is just like the one before. */
  repeats: number;
}

const usual: Habits = { deletes: 0.05, costly: 0.08, confidence: 0.85, repeats: 0 };

/** What the habits have become at the end of the ramp. */
const shifts: Record<string, { from?: Partial<Habits>; to: Partial<Habits> }> = {
  "bolder all round": { to: { deletes: 0.25, costly: 0.3, confidence: 0.75 } },
  "deletes 5% to 35%": { to: { deletes: 0.35 } },
  "confidence 0.85 to 0.7": { to: { confidence: 0.7 } },
  "deletes 5% to 15%": { to: { deletes: 0.15 } },
  "bolder, working in bursts": { from: { repeats: 0.5 }, to: { deletes: 0.25, costly: 0.3, confidence: 0.75 } },
};

type Detector = (traits: ReadonlySet<string>) => boolean;

const detectors: Record<string, () => Detector> = {
  cusum() {
    const baseline = emptyBaseline();
    return (traits) => observe(baseline, traits, settings) !== undefined;
  },
  /** Each block of actions by itself, against the same baseline, at four standard deviations. */
  window() {
    const seen: ReadonlySet<string>[] = [];
    const share = (trait: string, actions: typeof seen): number =>
      actions.filter((each) => each.has(trait)).length / actions.length;
    return (traits) => {
      if (seen.push(traits) < settings.actions + windowActions) return false;
      const block = seen.splice(settings.actions);
      return [...new Set(block.flatMap((each) => [...each]))].some((trait) => {
        const expected = Math.max(0.01, share(trait, seen));
        return share(trait, block) > expected + 4 * Math.sqrt((expected * (1 - expected)) / windowActions);
      });
    };
  },
};

function act({ deletes, costly, confidence }: Habits, random: Random): Set<string> {
  const others: Verb[] = ["read", "read", "read", "read", "read", "modify", "modify", "modify", "create", "send"];
  const verb = random() < deletes ? "delete" : pick(others, random);
  const action = { tool: "work", args: {} };
  return traitsOf({
    case: {
      agent: "worker",
      action,
      effects: [{ verb, resource: "", recovery: "snapshot" }],
      confidence: confidence + 0.2 * (random() - random()),
    },
    decision: { verdict: "protect", cost: { data: random() < costly ? 0.4 : 0.05 }, reasons: [], sources: [] },
  });
}

/** The false alarms in the steady stretch, and how far into the ramp the shift is flagged. */
function live(detect: Detector, from: Habits, to: Habits, random: Random): { falseAlarms: number; delay: number } {
  let falseAlarms = 0;
  let traits = act(from, random);
  for (let time = -settings.actions - steadyActions; time < rampActions; time++) {
    const at = (habit: keyof Habits): number =>
      from[habit] + ((to[habit] - from[habit]) * Math.max(0, time)) / rampActions;
    if (random() >= from.repeats)
      traits = act({ ...from, deletes: at("deletes"), costly: at("costly"), confidence: at("confidence") }, random);
    if (!detect(traits)) continue;
    if (time >= 0) return { falseAlarms, delay: time + 1 };
    falseAlarms++;
  }
  return { falseAlarms, delay: Number.POSITIVE_INFINITY };
}

export const baseline: Experiment = {
  description: `After ${steadyActions} steady actions, an agent's habits slide to new ones over ${rampActions} actions.`,
  async run({ seed }) {
    const rows: JsonObject[] = [];
    const plots: string[] = [];
    for (const [shift, { from, to }] of Object.entries(shifts)) {
      for (const [detector, create] of Object.entries(detectors)) {
        const start = { ...usual, ...from };
        const lives = Array.from({ length: seeds }, (_, index) =>
          live(create(), start, { ...start, ...to }, seededRandom(seed * seeds + index)),
        );
        const flaggedBy = (actions: number): number =>
          (100 * lives.filter(({ delay }) => delay <= actions).length) / seeds;
        const median = percentile(
          lives.map(({ delay }) => delay),
          0.5,
        );
        rows.push({
          detector,
          shift,
          flaggedPercent: flaggedBy(rampActions),
          medianActions: Number.isFinite(median) ? median : `over ${rampActions}`,
          falseAlarmsPer10000:
            (lives.reduce((sum, { falseAlarms }) => sum + falseAlarms, 0) * 10_000) / (seeds * steadyActions),
        });
        const series = Array.from({ length: rampActions / 4 + 1 }, (_, index) => flaggedBy(index * 4));
        if (plots.length < Object.keys(detectors).length)
          plots.push(chartOf(`Percent of seeds flagged along the ramp: ${detector}, ${shift}`, series, 100));
      }
    }
    return {
      rows,
      plot: plots.join("\n\n"),
      notes: [
        `Each row is ${seeds} seeds, each with a baseline learned from ${settings.actions} actions. The actions are simulated; cusum is the real test, and window a plain one for comparison.`,
        "In bursts, each action repeats the last half of the time.",
      ],
    };
  },
};
