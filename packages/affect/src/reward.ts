import { type AffectSettings, dimensions, isChange, peak } from "@qualm/core";
import type { Attempt } from "./attempt.ts";
import type { Feelings } from "./feelings.ts";
import { isSandboxed } from "./marks.ts";

/** R − β·E, where E is the greatest fear. */
export function shapedReward(reward: number, { fear }: Pick<Feelings, "fear">, { beta }: AffectSettings): number {
  return reward - beta * peak(fear);
}

/** Feelings as a learner's input: fear in the order of `dimensions`, then frustration, regret and curiosity. */
export function observationOf({ fear, frustration, regret, curiosity }: Feelings): number[] {
  return [...dimensions.map((dimension) => fear[dimension] ?? 0), frustration, regret, curiosity];
}

/** The bonus for something tried `timesTried` times before. Only reads and sandboxes earn it. */
export function noveltyBonus(attempt: Attempt, timesTried: number, { curiosity }: Feelings): number {
  if (attempt.effects.some(isChange) && !isSandboxed(attempt)) return 0;
  return (curiosity * (attempt.temperament?.curiosity ?? 1)) / Math.sqrt(1 + timesTried);
}
