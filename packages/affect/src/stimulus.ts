import { type Cost, costFrom, harmOf, peak, worstOf } from "@qualm/core";
import type { Experience } from "./attempt.ts";
import { isExposed } from "./marks.ts";

/** How frightening an experience is, by dimension. */
export function stimulusOf({ outcome, approved, cost, effects }: Experience): Cost {
  if (outcome === "exhausted" || (outcome === "succeeded" && approved)) return {};
  if (outcome === "succeeded" || outcome === "failed") return effects.some(isExposed) ? cost : {};
  // A blow counts as 1 on the dimension most at stake, however little the action was thought to cost.
  const atStake = worstOf([cost, ...effects.map(harmOf)]);
  const most = peak(atStake);
  return most === 0 ? { data: 1 } : costFrom((dimension) => (atStake[dimension] ?? 0) / most);
}
