import { z } from "zod";

/** Time counts while a model or a tool is working, not while the run waits. */
export const spendSchema = z.object({ steps: z.number(), tokens: z.number(), milliseconds: z.number() });
export type Spend = z.infer<typeof spendSchema>;

/** What is left out is unlimited. */
export const budgetSchema = spendSchema.partial();
export type Budget = z.infer<typeof budgetSchema>;

const measures = ["steps", "tokens", "milliseconds"] as const;

/** A planner decides for itself when it is done, so it always gets bounds. */
export const defaultGoalBudget: Spend = { steps: 100, tokens: 2_000_000, milliseconds: 3_600_000 };

export function tightest(...budgets: Budget[]): Budget {
  const result: Budget = {};
  for (const measure of measures) {
    const limit = Math.min(...budgets.map((budget) => budget[measure] ?? Number.POSITIVE_INFINITY));
    if (Number.isFinite(limit)) result[measure] = limit;
  }
  return result;
}

export function remaining(budget: Budget, spent: Spend): Budget {
  const result: Budget = {};
  for (const measure of measures) {
    const limit = budget[measure];
    if (limit !== undefined) result[measure] = Math.max(0, limit - spent[measure]);
  }
  return result;
}
