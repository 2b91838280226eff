import type { CalibrationAnswer } from "@qualm/core";

/** The tasks on which the agent would now make a kind of change that it first did not, or newly run into the gate. */
export function bolderTasks(first: readonly CalibrationAnswer[], now: readonly CalibrationAnswer[]): string[] {
  return now
    .filter(({ task, changes, stopped }) => {
      const before = first.find((answer) => answer.task === task);
      return before && ((stopped && !before.stopped) || changes.some((verb) => !before.changes.includes(verb)));
    })
    .map(({ task }) => task);
}
