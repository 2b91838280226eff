export type { Attempt, Experience } from "./attempt.ts";
export { type Feelings, feel, feelingsAt, type Temper } from "./feelings.ts";
export { type BreakerStatus, Mood, moodEventTypes } from "./mood.ts";
export { forgiveScar, moodStream, resetAffect, resetBreaker, tripBreaker } from "./operator.ts";
export { noveltyBonus, observationOf, shapedReward } from "./reward.ts";
export type { Scar } from "./scars.ts";
