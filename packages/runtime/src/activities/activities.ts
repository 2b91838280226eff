import type { Move } from "@qualm/core";
import type { Drive } from "../drive.ts";
import type { Activities } from "../run-loop.ts";
import { check } from "./check.ts";
import { execute } from "./execute.ts";
import { plan } from "./plan.ts";
import { rollback } from "./rollback.ts";
import { takeStock, wakeKin } from "./take-stock.ts";

const work = { plan, check, execute, rollback };

/** Does an activity if the log says that it is due, so that a host may repeat or mistime any of them. */
export async function perform(drive: Drive, activity: keyof Activities): Promise<Move> {
  let move = await takeStock(drive);
  // An interruption that leads to no rollback means that the run was lost to this process. Going on would only spin.
  if (move.do === "execute" || move.do === "plan") drive.interruption.signal.throwIfAborted();
  // On Temporal a round trip costs more than a whole plan, so `execute` does the vetting if that is still due.
  for (const due of activity === "execute" ? (["check", "execute"] as const) : [activity]) {
    if (move.do !== due) continue;
    await work[due](drive);
    move = await takeStock(drive);
  }
  // The next activity commits before it acts, and so does a host before it lets go of the run.
  if (move.do === "wait" || move.do === "done") {
    await drive.run.commit();
    await wakeKin(drive, move);
    if (move.do === "done" && drive.run.state.start.goal) await (await import("../memory/index.ts")).afterRun(drive);
    // The commit may have brought news.
    return takeStock(drive);
  }
  drive.run.commitSoon();
  return move;
}

export function activitiesOf(drive: Drive): Activities {
  return {
    plan: () => perform(drive, "plan"),
    check: () => perform(drive, "check"),
    execute: () => perform(drive, "execute"),
    rollback: () => perform(drive, "rollback"),
  };
}
