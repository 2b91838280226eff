import { type Budget, remaining, type Spend } from "../budget.ts";
import type { RunState, StepState } from "./state.ts";

/** What the run may still spend itself: its budget, less what it has spent and what its `open` steps hold. */
export function budgetLeft({ start, spent }: RunState, open: readonly StepState[]): Budget {
  const taken: Spend = { ...spent };
  for (const { status, lent } of open) {
    if (status !== "suspended") continue;
    taken.steps += 1 + (lent?.steps ?? 0);
    taken.tokens += lent?.tokens ?? 0;
    taken.milliseconds += lent?.milliseconds ?? 0;
  }
  return remaining(start.budget, taken);
}

/** Whether a step can't begin until a child hands back what it has not spent. */
export function awaitsBudget(state: RunState, open: readonly StepState[]): (step: StepState) => boolean {
  if (!open.some(({ status, lent }) => status === "suspended" && lent)) return () => false;
  const { steps, tokens, milliseconds } = budgetLeft(state, open);
  return ({ status, spec }) =>
    (status === "pending" || status === "waiting") &&
    (steps === 0 || milliseconds === 0 || (spec.tool === "delegate" && (tokens === 0 || steps === 1)));
}

/** A child's share of what is left, when `children` of the `ready` steps delegate at once. */
export function shareOf({ steps, tokens, milliseconds }: Budget, children: number, ready: number): Budget {
  const share = (amount: number, parts: number): number => Math.max(0, Math.floor(amount / parts));
  return {
    steps: steps && share(steps - ready, children),
    tokens: tokens && share(tokens, children),
    milliseconds: milliseconds && share(milliseconds, ready > children ? children + 1 : children),
  };
}
