import {
  type Act,
  describeAction,
  describeEffect,
  type Effect,
  hasTag,
  isChange,
  isWithin,
  type Leftover,
  overlaps,
  type Refusal,
  type StepState,
} from "@qualm/core";
import type { Drive } from "../drive.ts";
import { compensationOf, runCompensation } from "./compensate.ts";
import { restore, withStepLease } from "./restore.ts";

export interface UndoOptions {
  force: boolean;
  /** Take back the captured part of a step, even if the rest of it must stay. */
  allowsPart: boolean;
}

/** Whether a step has left anything to take back. */
export function needsUndo(step: StepState): boolean {
  if (step.status === "undone") return false;
  const hasChanged = (act: Act | undefined): boolean =>
    act !== undefined && !act.untouched && act.effects.some(isChange);
  return (
    step.child !== undefined ||
    hasChanged(step.acts.main) ||
    hasChanged(step.acts.verify) ||
    compensationOf(step) !== undefined
  );
}

/** The step's effects that nothing takes back, given the resources that its capture restores. */
export function lastingEffects(step: StepState, restored: readonly string[]): Refusal[] {
  const acts = [compensationOf(step) ? undefined : step.acts.main, step.acts.verify];
  const isRestored = (effect: Effect): boolean =>
    effect.verb !== "unknown" &&
    !hasTag(effect, "uncaptured") &&
    restored.some((resource) => isWithin(resource, effect.resource));
  return acts.flatMap((act) =>
    // A host that asked a person, and then reported nothing, was told no.
    (!act || act.untouched || (act.hostAsks && act.status === "running") ? [] : act.effects)
      .filter((effect) => isChange(effect) && effect.recovery === "impossible" && !isRestored(effect))
      .map((effect) => ({
        resource: effect.resource,
        reason: `it ${describeEffect(effect)}, which can't be undone${act?.status === "succeeded" ? "" : " and may have taken effect"}`,
      })),
  );
}

/** Takes one step back: its compensation first, which may need the step's files, and then its captures. */
export async function undoStep(drive: Drive, step: StepState, options: UndoOptions): Promise<Leftover[]> {
  const refusals = await withStepLease(drive, step, () => takeBack(drive, step, options));
  return refusals.map((refusal) => ({ step: step.spec.id, ...refusal }));
}

async function takeBack(drive: Drive, step: StepState, { force, allowsPart }: UndoOptions): Promise<Refusal[]> {
  const { runtime, run } = drive;
  const { main, verify, undo } = step.acts;
  if (!main) return [];
  const resource = main.effects.find(isChange)?.resource ?? describeAction(main.action);
  if (main.status === "running" && main.home !== runtime.homeId() && !force) {
    return [{ resource, reason: "it began under another state folder, and may still be running" }];
  }

  // What can't be taken back whole is found out before anything is touched.
  const compensation = compensationOf(step);
  const mayLast = !allowsPart && lastingEffects(step, []).length > 0;
  if (mayLast || (compensation && undo?.status !== "succeeded")) {
    const preview = await restore(drive, step, main, { force, dryRun: true });
    const refusals = [...preview.refused, ...(mayLast ? lastingEffects(step, preview.restored) : [])];
    if (refusals.length > 0) return refusals;
  }
  const failure = compensation && (await runCompensation(drive, step, compensation, force));
  if (failure) return [{ resource, reason: failure }];

  // What the compensation changed in the captured files is this undo's own doing, not someone's later work.
  const compensated = step.acts.undo?.effects.filter(isChange) ?? [];
  const overwritesOwn = main.effects.some((effect) =>
    compensated.some((each) => overlaps(each.resource, effect.resource)),
  );
  const restored: string[] = [];
  for (const act of [verify, main]) {
    if (!act || act.untouched) continue;
    const undone = await restore(drive, step, act, { force: force || overwritesOwn });
    if (undone.refused.length > 0) return undone.refused;
    restored.push(...undone.restored);
  }
  const lasting = lastingEffects(step, restored);
  if (lasting.length === 0 || restored.length > 0) {
    run.record({
      type: "step.undone",
      data: { step: step.spec.id, restored, partly: lasting.length > 0 || undefined },
    });
    await run.commit();
  }
  return lasting;
}
