import type { Belief, Candidate, Trajectory } from "@qualm/planner/drives";
import type { Random } from "../random.ts";

export type Choose = <Each extends Candidate>(candidates: readonly Each[], belief: Belief) => Each | undefined;

/** Plays one episode, and returns the share of the task that was done. */
export type World = (prior: Belief, choose: Choose, random: Random) => number;

export const options = ["A", "B", "C", "D"];

/** A and B stand or fall together, and so do C and D. Only a belief with couplings can know that. */
export function drawTruth(random: Random): Trajectory {
  const isFirstPairUp = random() < 0.5;
  return Object.fromEntries(
    options.map((option, index) => [option, random() < (index < 2 === isFirstPairUp ? 0.8 : 0.1)]),
  );
}
