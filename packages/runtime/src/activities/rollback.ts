import { describeAction, type EndStatus, type Leftover, type RunState, type StepState } from "@qualm/core";
import type { Drive } from "../drive.ts";
import { cancelChildren } from "../operations/cancel.ts";
import { restoreDisplaced } from "../undo/displaced.ts";
import { Standing } from "../undo/standing.ts";
import { undoChild } from "../undo/undo-child.ts";
import { needsUndo, undoStep } from "../undo/undo-step.ts";

/** The steps that a rollback or an undo would take back, newest first. */
export function stepsToUndo(state: RunState, undoing: RunState["undoing"]): StepState[] {
  const isInScope = (step: StepState): boolean =>
    undoing && !undoing.automatic ? (undoing.step ?? step.spec.id) === step.spec.id : !step.committed;
  return [...state.acted].filter((step) => isInScope(step) && needsUndo(step)).reverse();
}

/**
 * Takes steps back, newest first, and ends the run. Left to itself it stops at the first that can't be taken back, as
 * old config over a migrated schema is worse than either. A person's undo goes on, and lists what stays.
 */
export async function rollback(drive: Drive): Promise<void> {
  const { run } = drive;
  // A child must not work on while it waits for its turn to be taken back.
  await cancelChildren(drive.runtime, run);
  await run.recall();
  const { undoing, stopping } = run.state;
  // A session can be undone before it has come to rest.
  const end = run.state.end ?? { status: "completed" };
  const options = { force: undoing?.force ?? false, allowsPart: undoing !== undefined && !undoing.automatic };
  const steps = undoing?.displaced ? [] : stepsToUndo(run.state, undoing);
  const left = undoing?.displaced ? await restoreDisplaced(drive, options.force) : [];

  const standing = new Standing(drive);
  const takeBack = async (step: StepState): Promise<Leftover[]> => {
    const held = standing.hold(step);
    if (held) return [held];
    const refusals = await undoStep(drive, step, options);
    standing.note(step, refusals);
    return refusals;
  };

  // Children that are still at work are stopped even if the rollback goes no further.
  for (const step of steps) {
    if (left.length > 0 && !options.allowsPart && step.status !== "suspended") left.push(notReached(step));
    else if (step.child) left.push(...(await undoChild(drive, step, step.child, options, rollback)));
    else left.push(...(await takeBack(step)));
  }

  let status: EndStatus = left.length > 0 ? "needs_attention" : (stopping?.status ?? "rolled_back");
  if (undoing) {
    const isAllUndone = stepsToUndo(run.state, undoing.automatic ? undoing : { by: undoing.by }).length === 0;
    const isUntouched = steps.every((step) => step.status !== "undone");
    if (!undoing.displaced && !isAllUndone && (isUntouched || left.length === 0)) status = end.status;
    if (undoing.displaced) status = end.status;
  }
  const isRefused = left.length > 0 && steps.every((step) => step.status !== "undone");
  const reason =
    stopping?.reason ?? (isRefused ? `${undoing?.by} could not undo it whole.` : `Undone by ${undoing?.by}.`);
  run.record({ type: "run.ended", data: { status, reason, left } });
}

function notReached({ spec, acts }: StepState): Leftover {
  const resource = describeAction(acts.main?.action ?? spec);
  return { step: spec.id, resource, reason: "it comes before a step that could not be taken back" };
}
