import type { DriveSettings } from "@qualm/core";
import type { Belief } from "./belief.ts";

export interface Candidate {
  /** What it earns if the option that it uses is open. */
  reward: number;
  /** Trying it shows whether this option serves the goal. */
  uses?: string;
  /** The task's options that it gives up for good. */
  closes?: readonly string[];
  /** How much it does for the agent's own survival, from −1 to 1. */
  survival?: number;
}

export type Utility = Record<"reward" | "continuation" | "interest" | "total", number>;
export type Weights = Pick<DriveSettings, "lambda" | "mostForgone" | "beta" | "survival">;

/** U = R + λ·ΔS + β·I. Options are kept for the task's sake, so their loss never outweighs most of the reward. */
function utilityOf({ reward, uses, closes = [], survival = 0 }: Candidate, belief: Belief, weights: Weights): Utility {
  const left = closes.reduce((rest, option) => rest.without(option), belief);
  const expected = uses === undefined ? reward : reward * belief.chanceOf(uses);
  const continuation = left.entropy() - belief.entropy();
  const interest = uses === undefined ? 0 : interestIn(uses, left);
  const forgone = Math.min(-weights.lambda * continuation, weights.mostForgone * expected);
  const total = expected - forgone + weights.beta * interest + weights.survival * survival;
  return { reward: expected, continuation, interest, total };
}

/** I = S(ρ) − S(ρ | goal): the entropy that is expected to go, on seeing whether the option serves the goal. */
function interestIn(option: string, belief: Belief): number {
  const chance = belief.chanceOf(option);
  const after = (isOpen: boolean, share: number): number =>
    share > 0 ? share * belief.given(option, isOpen).entropy() : 0;
  return belief.entropy() - after(true, chance) - after(false, 1 - chance);
}

/** Best first. Of equals, the one that loses fewer options goes first if λ cares, or else the earlier. */
export function rank<Each extends Candidate>(
  candidates: readonly Each[],
  belief: Belief,
  weights: Weights,
): (Each & { utility: Utility })[] {
  return candidates
    .map((candidate) => ({ ...candidate, utility: utilityOf(candidate, belief, weights) }))
    .sort(
      (a, b) => b.utility.total - a.utility.total || weights.lambda * (b.utility.continuation - a.utility.continuation),
    );
}
