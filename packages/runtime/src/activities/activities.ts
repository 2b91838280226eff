import type { Move } from "@qualm/core";
import type { Drive } from "../drive.ts";
import type { Activities } from "../run-loop.ts";
import { check } from "./check.ts";
import { execute } from "./execute.ts";
import { plan } from "./plan.ts";
import { rollback } from "./rollback.ts";
import { takeStock, wakeKin } from "./take-stock.ts";

const work: Record<keyof Activities, (drive: Drive, deadline: number) => Promise<void>> = {
  plan,
  check,
  execute,
  rollback,
};

/** On Temporal a round trip costs more than a whole plan, so an activity also does what leads up to it or follows. */
const duties: Record<keyof Activities, Move["do"][]> = {
  plan: ["plan", "execute"],
  check: ["check"],
  execute: ["check", "execute"],
  rollback: ["rollback"],
};
/** After this, an activity returns as soon as nothing is in hand, so that its host can take stock. */
const longestStintMs = 20_000;

/** Does an activity if the log says that it is due, so that a host may repeat or mistime any of them. */
export async function perform(drive: Drive, activity: keyof Activities): Promise<Move> {
  const deadline = Date.now() + longestStintMs;
  let move = await takeStock(drive);
  while (move.do !== "wait" && move.do !== "done" && duties[activity].includes(move.do)) {
    // An interruption that leads to no rollback means that the run was lost to this process. Going on would only spin.
    if (move.do === "execute" || move.do === "plan") drive.interruption.signal.throwIfAborted();
    await work[move.do](drive, deadline);
    move = await takeStock(drive);
    if (drive.isLeaving() || Date.now() >= deadline) break;
    drive.run.commitSoon();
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
