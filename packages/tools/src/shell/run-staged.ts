import { type Json, messageOf, type Outcome, type RunContext } from "@qualm/core";
import type { Attempt } from "../capture/attempt.ts";
import { type Change, contentAfter, isTouch, seal, sealAlone } from "../capture/capture.ts";
import { changedAfter } from "../capture/entry.ts";
import { inTurn } from "../capture/lock.ts";
import { saving } from "../capture/store.ts";
import { type Move, transition } from "../capture/transition.ts";
import { noteTwins } from "../capture/twins.ts";
import { takeBack } from "../capture/undo.ts";
import type { Command } from "../confinement/execute.ts";
import type { Difference } from "../confinement/layer.ts";
import { changesOf } from "../confinement/layer-changes.ts";
import { isOvertaken, metOverlayLimit, partsHardLinks, passesLocks } from "../confinement/obstacles.ts";
import { skipFor } from "../pricing/scope.ts";
import { outcomeOf, stopped, uncapturable } from "./outcome.ts";
import { claimTemp } from "./own-temp.ts";
import { unapprovedHook } from "./planted.ts";
import type { Reach } from "./reach.ts";
import { type Staging, stage, withoutTrespasses } from "./staging.ts";

/** Why a layer was thrown away: it was overtaken by other changes, or an overlay can't do what the command does. */
export type Setback = "overtaken" | "unfaithful";

interface Prepared {
  differences: Difference[];
  changes: Change[];
  /** Those of the changes that are in the capture. */
  captured: Change[];
  capture: Json;
}

/** Runs the command on layers, captures what it changed, logs that, and only then changes the real files. */
export async function runStaged(
  command: Command,
  reach: Reach,
  context: RunContext,
  attempt: Attempt,
): Promise<Outcome | Setback> {
  const staging = await stage(command, reach, context, attempt, context.signal);
  const { execution, sinceNs, scratch } = staging;
  const outcome = (): Outcome => outcomeOf(execution, reach, context);
  const discarded = (error: string): Outcome => ({ ...outcome(), ok: false, error, untouched: reach.isRepeatable });
  if (context.signal.aborted) return discarded(stopped(context.signal));
  if (!execution.started || (reach.isRepeatable && metOverlayLimit(execution))) return "unfaithful";

  return inTurn(context, async () => {
    const prepared = await prepare(staging, reach, context, attempt).catch((error) => ({ failure: messageOf(error) }));
    if (typeof prepared === "string") return prepared;
    if ("failure" in prepared) {
      // With no capture wanted, it is the store that failed, and a direct run needs none.
      if (context.capture === undefined && reach.isRepeatable) return "unfaithful";
      return { ...outcome(), ok: false, untouched: reach.isRepeatable, ...uncapturable(prepared.failure) };
    }
    const { differences, changes, capture } = prepared;
    const planted = unapprovedHook(changes, (change) => contentAfter(change, context), reach, context);
    if (planted) return discarded(planted);
    if (changes.length === 0) return outcome();

    await context.record(capture);
    if (isOvertaken(differences, sinceNs)) {
      await context.record(await sealAlone({ changes: [], attempt: attempt.id }, context));
      return "overtaken";
    }
    const moves = changes.map((change): Move => {
      const { path, before, after } = change;
      const content = contentAfter(change, context);
      return { path, from: before, to: after, inPlace: before?.inode === after?.inode, content };
    });
    try {
      await transition(moves, scratch);
    } catch (error) {
      const { refused } = await takeBack(prepared.captured, context);
      const untouched = reach.isRepeatable && refused.length === 0;
      return { ...discarded(`Its changes could not be applied: ${messageOf(error)}`), untouched, capture };
    }
    claimTemp(changes, context);
    return { ...outcome(), capture };
  });
}

async function prepare(
  staging: Staging,
  reach: Reach,
  context: RunContext,
  { id }: Attempt,
): Promise<Prepared | Setback> {
  const differences = withoutTrespasses(staging, reach, context);
  if (passesLocks(differences)) return reach.isRepeatable ? "unfaithful" : "overtaken";
  if (reach.isRepeatable && partsHardLinks(differences)) return "unfaithful";
  if (isOvertaken(differences, staging.sinceNs)) return "overtaken";

  // Once a person has waived the capture, the layer still serves to hold back what the command may not change.
  const skip = context.capture === undefined ? () => true : skipFor(context.assessment.effects, context);
  // A folder that others have used meanwhile keeps their time.
  const isStale = (change: Change): boolean => isTouch(change) && changedAfter(change.before, staging.sinceNs);
  return saving(context, async (save) => {
    const changes = (await changesOf(differences, skip, save)).filter((change) => !isStale(change));
    const captured = changes.filter(({ path }) => !skip(path));
    noteTwins(captured, context);
    return { differences, changes, captured, capture: await seal({ changes: captured, attempt: id }, save) };
  });
}
