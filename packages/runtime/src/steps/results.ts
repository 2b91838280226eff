import type { RunState, Step } from "@qualm/core";
import { referencedSteps, type StepResults } from "@qualm/planner";

/** The results that a step refers to. */
export function resultsFor(state: RunState, step: Step): StepResults {
  return Object.fromEntries(
    referencedSteps(step).flatMap((id) => {
      const source = state.stepsById.get(id);
      return source ? [[id, { status: source.status, output: source.output }]] : [];
    }),
  );
}

/** Marks the steps whose output the run must keep at hand. */
export function markReferenced(steps: Step[]): Step[] {
  const referenced = new Set(steps.flatMap(referencedSteps));
  return steps.map((step) => (referenced.has(step.id) ? { ...step, referenced: true } : step));
}
