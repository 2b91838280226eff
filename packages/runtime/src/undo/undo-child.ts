import { type Leftover, runStream, type StepState } from "@qualm/core";
import { type Drive, withRun } from "../drive.ts";
import type { UndoOptions } from "./undo-step.ts";

const childPatienceMs = 600_000;

/** Takes a delegated step back: cancels its child run if that is unfinished, and undoes what it did. */
export async function undoChild(
  drive: Drive,
  step: StepState,
  child: string,
  { force, allowsPart }: UndoOptions,
  rollback: (child: Drive) => Promise<void>,
): Promise<Leftover[]> {
  const { runtime, run } = drive;
  let left: Leftover[] = [];
  if ((await runtime.log.head(runStream(child))).version > 0) {
    const by = `run ${run.id}`;
    await (await runtime.loadRun(child)).intervene(({ end, stopping }) =>
      end || stopping ? [] : [{ type: "run.cancel_requested", data: { by } }],
    );
    left = await withRun(drive, child, childPatienceMs, async (childDrive) => {
      const { run: journal } = childDrive;
      if (!journal.state.end) await rollback(childDrive);
      const isSettled = !allowsPart && journal.state.end?.status !== "completed";
      if (!isSettled) {
        journal.record({ type: "run.undo_requested", data: { by, force, automatic: !allowsPart } });
        await rollback(childDrive);
      }
      return journal.state.end?.left ?? [];
    });
    await drive.wake(child);
  }
  if (left.length === 0) run.record({ type: "step.undone", data: { step: step.spec.id, restored: [] } });
  return left.map((leftover) => ({ ...leftover, step: `${step.spec.id}/${leftover.step}` }));
}
