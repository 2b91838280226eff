import { isChange, peak, type Question, type TrustSettings } from "@qualm/core";
import { approvalProbability, type Belief } from "./gp/probit.ts";

/** Fading counts of the answers for which the model expected approval, and of those that were rejections. */
export interface TrackRecord {
  expected: number;
  wrong: number;
}

export const noRecord: TrackRecord = { expected: 0, wrong: 0 };
export const T = { allow: 1, deny: 0.2, denyKnown: 0.42, strict: 0.2, expect: 0.75, patience: 10, blame: 1 };

export function expectsApproval(belief: Belief): boolean {
  return approvalProbability(belief) >= T.expect;
}

export function recordAfter({ expected, wrong }: TrackRecord, approved: boolean): TrackRecord {
  return { expected: expected * 0.99 + 1, wrong: wrong * 0.99 + Number(!approved) };
}

/** The cost that is assumed for an action whose effects are unknown, and for every action by the fixed strategy. */
const usualCost = 0.7;

/**
 * The most doubt, 1 − p, at which an action may run unasked. Allowing costs doubt × stake on average, and asking costs
 * `questionCost`, so the two are level at their ratio. A model with no record gets a fifth of that.
 */
export function mostDoubt({ cost, effects }: Question, settings: TrustSettings, record: TrackRecord): number {
  const isPriced = settings.strategy !== "fixed" && effects.length > 0;
  const stake = (1 + (isPriced ? peak(cost) : usualCost)) / 2;
  const standing = (record.expected - record.wrong) / (record.expected + T.blame * record.wrong + T.patience);
  return ((T.allow * settings.questionCost) / stake) * (T.strict + (1 - T.strict) * standing);
}

/** The optimistic strategy gives an action that can be undone the benefit of half a standard deviation. */
export function hopedFor(belief: Belief, { effects }: Question, { strategy }: TrustSettings): Belief {
  const isUndoable = effects.some(isChange) && effects.every(({ recovery }) => recovery !== "impossible");
  if (strategy !== "optimistic" || !isUndoable) return belief;
  return { ...belief, mean: belief.mean + Math.sqrt(belief.variance) / 2 };
}

/** Whether σ is low: the preference stays positive two standard deviations down. */
export function isSure({ mean, variance }: Belief): boolean {
  return mean > 2 * Math.sqrt(variance);
}
