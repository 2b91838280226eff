import { isChange, peak, type Question, type TrustSettings } from "@qualm/core";
import { approvalProbability, type Belief } from "./gp/probit.ts";

/** Fading counts of the answers for which the model expected approval, and of those that were rejections. */
export interface TrackRecord {
  expected: number;
  wrong: number;
}

export const noRecord: TrackRecord = { expected: 0, wrong: 0 };
/** The share of the full allowance of doubt that a model with no record gets. */
const strictest = 0.4;
/** After this many right predictions, half of the rest is earned. */
const patience = 6;

/** The p below which an action is refused, by the ground that there is for it. */
export const refuseBelow = { none: 0, kind: 0.18, action: 0.38 };

export function expectsApproval(belief: Belief): boolean {
  return approvalProbability(belief) >= 0.75;
}

export function recordAfter({ expected, wrong }: TrackRecord, approved: boolean): TrackRecord {
  return { expected: expected * 0.99 + 1, wrong: wrong * 0.99 + Number(!approved) };
}

/** The cost that is assumed for an action whose effects are unknown, and for every action by the fixed strategy. */
const usualCost = 0.7;

/**
 * The most doubt, 1 − p, at which an action may run unasked. Allowing costs doubt × stake on average, and asking costs
 * `questionCost`, so the two are level at their ratio. The model earns its way up to that by its record.
 */
export function mostDoubt({ cost, effects }: Question, settings: TrustSettings, record: TrackRecord): number {
  const isPriced = settings.strategy !== "fixed" && effects.length > 0;
  const stake = (1 + (isPriced ? peak(cost) : usualCost)) / 2;
  const standing = (record.expected - record.wrong) / (record.expected + record.wrong + patience);
  return (settings.questionCost / stake) * (strictest + (1 - strictest) * standing);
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
