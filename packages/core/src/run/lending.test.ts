import * as fc from "fast-check";
import { expect, it } from "vitest";
import { evolve, initialState } from "./evolve.ts";
import { budgetLeft, shareOf } from "./lending.ts";
import { nextMove, openSteps, readySteps } from "./move.ts";

function runOf(tools, budget) {
  const steps = tools.map((tool, index) => ({ id: `${index}`, tool, args: {}, needs: [] }));
  const state = initialState({ at: 0, data: { agent: "a", workspace: "/", host: "h", steps, budget } });
  evolve(state, { type: "plan.vetted", at: 0, data: { asks: [] } });
  return state;
}

const lend = (state, step, lent) => evolve(state, { type: "step.suspended", at: 0, data: { step, child: "c", lent } });

it("children that start together get equal shares, which add up to no more than the budget", async () => {
  const amount = fc.integer({ min: 8, max: 1e9 });
  const budgets = fc.record({ steps: amount, tokens: amount, milliseconds: amount });
  await fc.assert(
    fc.property(budgets, fc.integer({ min: 1, max: 8 }), (budget, count) => {
      const state = runOf(Array(count).fill("delegate"), budget);
      const shares = state.steps.map(({ spec }, index) => {
        const share = shareOf(budgetLeft(state, openSteps(state)), count - index, count - index);
        lend(state, spec.id, share);
        return share;
      });
      for (const [measure, limit] of Object.entries({ ...budget, steps: budget.steps - count })) {
        const amounts = shares.map((share) => share[measure]);
        expect(amounts.reduce((sum, each) => sum + each)).toBeLessThanOrEqual(limit);
        expect(Math.min(...amounts)).toBe(Math.floor(limit / count));
      }
    }),
    { seed: 1 },
  );
});

it("a step waits while all of the budget is lent, and goes on with what the child hands back", () => {
  const state = runOf(["delegate", "fs.write"], { steps: 5 });
  lend(state, "0", { steps: 4 });
  evolve(state, { type: "step.deferred", at: 0, data: { step: "1", until: 1 } });
  expect(nextMove(state, 2)).toEqual({ do: "wait" });

  const spent = { steps: 2, tokens: 0, milliseconds: 0 };
  evolve(state, { type: "step.finished", at: 0, data: { step: "0", part: "main", ok: true, output: null, spent } });
  expect([readySteps(state, 2).length, budgetLeft(state, openSteps(state))]).toEqual([1, { steps: 2 }]);
});
