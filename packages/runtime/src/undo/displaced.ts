import { type Leftover, runStream, stepOf } from "@qualm/core";
import type { Drive } from "../drive.ts";
import { restore, withStepLease } from "./restore.ts";

/** Brings back the later work that forced undos overwrote, newest first. */
export async function restoreDisplaced(drive: Drive, force: boolean): Promise<Leftover[]> {
  const { runtime, run } = drive;
  const displaced = [];
  for await (const event of runtime.log.read(runStream(run.id))) {
    if (event.type === "step.displaced") displaced.unshift(runtime.log.reveal(event).data);
  }
  const left: Leftover[] = [];
  for (const { step: id, tool, capture } of displaced) {
    const step = stepOf(run.state, id);
    const act = { action: { tool, args: {} }, effects: [], status: "succeeded" as const, capture };
    const { refused } = await withStepLease(drive, step, () => restore(drive, step, act, { force }));
    left.push(...refused.map((refusal) => ({ step: id, ...refusal })));
  }
  return left;
}
