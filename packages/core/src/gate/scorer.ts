import { z } from "zod";
import { costFrom, peak, worstOf } from "../cost.ts";
import { isChange } from "../effect.ts";
import type { AssessedAction, Case } from "./case.ts";
import { harmOf } from "./price.ts";
import type { Judgement } from "./readings.ts";

/** A logistic model of the chance that a change is rejected or does harm. `qualm tune` trains it. */
export const scorerSchema = z.strictObject({ bias: z.number(), weights: z.record(z.string(), z.number()) });
export type Scorer = z.infer<typeof scorerSchema>;

const mostEffects = 20;
const mostLevels = 8;
/** A smaller chance is noise, and would only lengthen the log. */
const leastChance = 0.05;

/** Each is a phrase, so that a person can read the model. */
export function featuresOf({ action, effects }: AssessedAction): string[] {
  const features = new Set([`tool ${action.tool}`]);
  for (const { verb, resource, recovery, tags = [] } of effects.filter(isChange).slice(0, mostEffects)) {
    features.add(`${verb} with recovery ${recovery}`);
    for (const tag of tags) features.add(`${verb} tagged ${tag}`);
    const levels = resource.replace(/[?#].*/s, "").split("/");
    for (let depth = Math.max(1, levels.length - mostLevels); depth <= levels.length; depth++) {
      if (levels[depth - 1]) features.add(`${verb} ${levels.slice(0, depth).join("/").replace(/\d+/g, "0")}`);
    }
  }
  return [...features];
}

export function chanceOfHarm({ bias, weights }: Scorer, features: readonly string[]): number {
  return 1 / (1 + Math.exp(-features.reduce((sum, feature) => sum + (weights[feature] ?? 0), bias)));
}

/** The chance of harm as a cost, on the dimensions that the change puts at stake. */
export function learnedCost(subject: AssessedAction, scorer: Scorer | undefined): Judgement | undefined {
  if (!scorer || !subject.effects.some(isChange)) return undefined;
  const features = featuresOf(subject);
  const chance = chanceOfHarm(scorer, features);
  if (chance < leastChance) return undefined;
  const atStake = worstOf([...subject.effects.filter(isChange).map(harmOf), { data: 0.01 }]);
  const [telling] = features.sort((a, b) => (scorer.weights[b] ?? 0) - (scorer.weights[a] ?? 0));
  return {
    cost: costFrom((dimension) => (chance * (atStake[dimension] ?? 0)) / peak(atStake)),
    reason: `Of changes like it (${telling}), about ${Math.round(chance * 100)}% were rejected or did harm.`,
  };
}

/** The case with the reading that another policy's scorer would have given. */
export function rescored(subject: Case, { scorer }: { scorer?: Scorer }): Case {
  if (!subject.readings || !(scorer || subject.readings.learned)) return subject;
  return { ...subject, readings: { ...subject.readings, learned: learnedCost(subject, scorer) } };
}
