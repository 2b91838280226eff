import type { TimedEvent } from "../events/event.ts";
import { openSteps } from "./move.ts";
import { type RunState, update } from "./state.ts";

/** A session never ends for good: whatever happens in it opens it again, also after an undo. */
export function evolveSession(state: RunState, event: TimedEvent): void {
  if (event.type !== "run.ended") {
    if (!state.undoing && event.type !== "run.undo_requested") state.end = undefined;
    return;
  }
  if (event.data.idle) return;
  state.stopping = undefined;
  for (const step of openSteps(state)) {
    if (step.status === "running") continue;
    update(step, { status: "skipped", approval: undefined, error: "The session was taken back while it waited." });
  }
}
