import { nextMove } from "@qualm/core";
import type { Journal } from "../journal.ts";

/** Between calls a session counts as completed, unless it waits for a person. */
export function rest(run: Journal): void {
  if (run.state.end || nextMove(run.state, Date.now()).do !== "done") return;
  run.record({ type: "run.ended", data: { status: "completed", left: [], idle: true } });
}
