import { type Act, type Json, messageOf, type StepState, type Undone } from "@qualm/core";
import { isFileCapture, undoFiles } from "@qualm/tools";
import type { Drive } from "../drive.ts";
import { toolNamed } from "../gate/call.ts";
import { placeOf } from "../gate/place.ts";
import { awaitLease } from "../steps/leases.ts";

export interface RestoreOptions {
  force?: boolean;
  dryRun?: boolean;
}

/** Puts back what one attempt changed, from its capture. */
export async function restore(
  drive: Pick<Drive, "runtime" | "run">,
  step: StepState,
  act: Pick<Act, "action" | "effects" | "status" | "capture">,
  { force = false, dryRun = false }: RestoreOptions,
): Promise<Undone> {
  const { runtime, run } = drive;
  const { tool } = act.action;
  if (act.capture === undefined) return { restored: [], refused: [] };
  const record = (capture: Json): Promise<void> => {
    run.record({ type: "step.displaced", data: { step: step.spec.id, tool, capture } });
    return run.commit();
  };
  try {
    const context = {
      ...placeOf(runtime, run.state.start.workspace),
      interrupted: act.status === "running",
      dryRun,
      force,
      record,
    };
    // A session's tools may exist only in its own process, but any process can restore files.
    const isOrphan = !runtime.tools.has(tool) && isFileCapture(act.capture);
    const undone = await (isOrphan
      ? undoFiles(act.capture, context)
      : toolNamed(runtime, tool).undo?.(act.capture, context));
    if (!undone) throw new Error(`the tool ${tool} can't undo`);
    return undone;
  } catch (error) {
    const resource = act.effects.find(({ recovery }) => recovery === "snapshot")?.resource ?? tool;
    return { restored: [], refused: [{ resource, reason: `restoring it failed: ${messageOf(error)}` }] };
  }
}

/** Does `work` while no one else changes what the step changed. */
export async function withStepLease<Result>(
  { runtime }: Drive,
  step: StepState,
  work: () => Promise<Result>,
): Promise<Result> {
  const effects = Object.values(step.acts).flatMap((act) => act?.effects ?? []);
  const release = await awaitLease(runtime, effects, () => false);
  try {
    return await work();
  } finally {
    await release?.();
  }
}
