import { describeAction, type Leftover, type RunState, runStream, type StepState } from "@qualm/core";
import { type Drive, withRun } from "../drive.ts";
import { needsUndo, type UndoOptions, undoStep } from "./undo-step.ts";

const childPatienceMs = 600_000;

/** Takes a delegated step back: rolls its child run back, or undoes it if it had completed. */
export async function undoChild(
  drive: Drive,
  step: StepState,
  child: string,
  options: UndoOptions,
  rollback: (child: Drive) => Promise<void>,
): Promise<Leftover[]> {
  const { runtime, run } = drive;
  const { force, allowsPart } = options;
  if ((await runtime.log.head(runStream(child))).version === 0) return undoStep(drive, step, options);

  const by = `run ${run.id}`;
  const left = await withRun(drive, child, childPatienceMs, async (childDrive) => {
    const { run: journal } = childDrive;
    const { state } = journal;
    if (!state.end || state.undoing) await rollback(childDrive);
    // A child that has rolled back by itself has gone as far as a rollback goes.
    if (allowsPart || state.end?.status === "completed") {
      journal.record({ type: "run.undo_requested", data: { by, force, automatic: !allowsPart } });
      await rollback(childDrive);
    }
    await journal.recall();
    return [...(state.end?.left ?? []), ...(allowsPart ? [] : committedIn(state))];
  });
  await drive.wake(child);
  if (left.length === 0) return undoStep(drive, step, options);
  return left.map((leftover) => ({ ...leftover, step: `${step.spec.id}/${leftover.step}` }));
}

/** Rollback doesn't pass a child's commit point, so it must not take back what the parent did before that either. */
function committedIn({ acted }: RunState): Leftover[] {
  return [...acted]
    .filter((step) => step.committed && needsUndo(step))
    .map(({ spec }) => ({ step: spec.id, resource: describeAction(spec), reason: "it lies before a commit point" }));
}
