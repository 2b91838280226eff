import { type RunState, stepOf, update } from "./state.ts";

/** More than a planner is ever shown. */
export const endedStepsKeptWhole = 1024;

/** Drops the arguments, verdicts and captures of steps that ended long ago, so that a long run's memory stays flat. */
export function shed(state: RunState): void {
  for (; state.firstWhole < state.firstOpen - endedStepsKeptWhole; state.firstWhole++) {
    const step = state.steps[state.firstWhole];
    if (!step) return;
    const spec = { id: step.spec.id, tool: step.spec.tool, args: nothing };
    update(step, { spec, acts: nothing, check: undefined, inverse: undefined, window: undefined });
  }
}

const nothing = Object.freeze({});

/** Puts back what was shed, from the same run's state as it is folded afresh. */
export function unshed(state: RunState, whole: RunState): void {
  for (const step of state.steps.slice(0, state.firstWhole)) update(step, stepOf(whole, step.spec.id));
  state.firstWhole = 0;
}
