import { budgetLeft, openSteps, type RunState, type StepState } from "@qualm/core";
import { withStepLease } from "../undo/restore.ts";
import { type Attempting, attempt } from "./attempt.ts";
import { exhaust } from "./budget.ts";
import { prepareRetry, recover, writeOff } from "./recover.ts";
import { verify } from "./verify.ts";

/** Takes a ready step one stage further. */
export async function advance(drive: Attempting, step: StepState): Promise<void> {
  const { run } = drive;
  const { main, verify: verifying } = step.acts;
  const { id } = step.spec;

  if (step.status === "running" && main) return recover(drive, step, main);
  if (step.status === "retrying" && main) return prepareRetry(drive, step, main);
  if (step.status === "verifying") {
    const obstacle =
      verifying?.status === "running" &&
      (await withStepLease(drive, step, () => writeOff(drive, step, "verify", verifying)));
    if (!obstacle) return verify(drive, step);
    return run.record({
      type: "step.invalid",
      data: { step: id, error: `the outcome of its verify is unknown: ${obstacle}` },
    });
  }

  if (followsSetback(run.state, step)) {
    return run.record({
      type: "step.skipped",
      data: { step: id, reason: "An earlier call of the same turn did not succeed." },
    });
  }
  const left = budgetLeft(run.state, openSteps(run.state));
  const usedUp = (["steps", "milliseconds"] as const).find((measure) => left[measure] === 0);
  if (!usedUp) return attempt(drive, step);
  if (!run.state.start.session) return exhaust(drive, usedUp);
  run.record({ type: "step.invalid", data: { step: id, error: `The session has used up its budget of ${usedUp}.` } });
}

/** A planner made the later calls of a turn believing that the earlier ones would work. */
function followsSetback(state: RunState, step: StepState): boolean {
  const turn = state.turns.at(-1)?.steps ?? [];
  return turn.slice(0, turn.indexOf(step)).some(({ status }) => status !== "completed");
}
