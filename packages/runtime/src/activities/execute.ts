import { setTimeout as sleep } from "node:timers/promises";
import { budgetLeft, openSteps, readySteps, type StepState } from "@qualm/core";
import type { Drive } from "../drive.ts";
import { advance } from "../steps/advance.ts";
import { finishSuspended } from "../steps/control.ts";

const mostStepsAtOnce = 8;
/** How often steps that wait are looked at while others are running. */
const tickMs = 100;

/** Works through the steps that are ready, until they meet a wait, a failure or the deadline. */
export async function execute(drive: Drive, deadline: number): Promise<void> {
  const { runtime, run } = drive;
  const { state } = run;
  const inHand = new Map<StepState, Promise<void>>();
  const mayStart = (): boolean =>
    !state.stopping &&
    !drive.interruption.signal.aborted &&
    !drive.isLeaving() &&
    // A long step must not hold up those beside it.
    (Date.now() < deadline || inHand.size > 0) &&
    !runtime.view.governance.haltOf([state.agent, ...state.principals]);
  const stepsLeft = (): number =>
    state.start.budget.steps === undefined ? mostStepsAtOnce : (budgetLeft(state, openSteps(state)).steps ?? 0);

  try {
    for (;;) {
      for (const step of mayStart() ? readySteps(state, Date.now()) : []) {
        if (inHand.has(step) || inHand.size >= Math.max(1, Math.min(mostStepsAtOnce, stepsLeft()))) continue;
        inHand.set(
          step,
          advance(drive, step).then(() => void inHand.delete(step)),
        );
      }
      if (inHand.size === 0) break;
      const hasIdleSteps = openSteps(state).some(
        (step) => (!inHand.has(step) && step.status !== "pending") || step.notBefore,
      );
      await (hasIdleSteps ? Promise.race([...inHand.values(), sleep(tickMs)]) : Promise.race(inHand.values()));
      if (hasIdleSteps) await finishSuspended(drive);
      run.commitSoon();
    }
  } catch (error) {
    // The run's lock must outlive every step that is still acting.
    drive.interruption.abort(error);
    await Promise.allSettled(inHand.values());
    throw error;
  }

  const isPlanned = !state.start.goal || state.summary !== undefined;
  if (isPlanned && !state.stopping && openSteps(state).length === 0) {
    run.record({ type: "run.ended", data: { status: "completed", reason: state.summary, left: [] } });
  }
}
