import { type Json, messageOf, type Outcome, type RunContext } from "@qualm/core";
import type { Attempt } from "../capture/attempt.ts";
import { type Change, isTouch, seal, sealAlone } from "../capture/capture.ts";
import { fileContent } from "../capture/content.ts";
import { changedAfter, glance } from "../capture/entry.ts";
import { inTurn } from "../capture/lock.ts";
import { saving, storedContent } from "../capture/store.ts";
import { type Move, transition } from "../capture/transition.ts";
import { noteTwins } from "../capture/twins.ts";
import { privilege } from "../confinement/available.ts";
import type { Command } from "../confinement/execute.ts";
import type { Difference } from "../confinement/layer.ts";
import { changesOf } from "../confinement/layer-changes.ts";
import { skipFor } from "../pricing/scope.ts";
import { outcomeOf } from "./outcome.ts";
import { claimTemp } from "./own-temp.ts";
import { unapprovedHook } from "./planted.ts";
import type { Reach } from "./reach.ts";
import { isTrespass, type Staging, stage } from "./staging.ts";

/** Why a layer was thrown away: it was overtaken by other changes, or an overlay can't do what the command does. */
export type Setback = "overtaken" | "unfaithful";

/** In a user namespace an overlay can't rename a folder, nor copy a file of another owner or group. */
const overlayError = /cross-device link|EXDEV|too large for defined data type|EOVERFLOW/i;

/** An overlay parts a file from its other hard links as soon as it changes. */
function partsHardLinks(differences: readonly Difference[]): boolean {
  const isLinked = differences.some(({ real }) => real?.type === "file" && real.links > 1);
  return isLinked && differences.some(({ left }) => left?.entry.type === "file");
}

function isOvertaken({ path, real, left }: Difference, sinceNs: bigint): boolean {
  const now = real ? glance(path) : null;
  // A folder's time changes with its files, which are judged one by one.
  if (real?.type === "folder" && left?.entry.type === "folder") return now?.type !== "folder";
  return changedAfter(now, sinceNs) || now?.inode !== real?.inode;
}

/** Runs the command on layers, captures what it changed, logs that, and only then changes the real files. */
export async function runStaged(
  command: Command,
  reach: Reach,
  context: RunContext,
  attempt: Attempt,
): Promise<Outcome | Setback> {
  const staging = await stage(command, reach, context, attempt, context.signal);
  const { execution } = staging;
  const discarded = (error: string | undefined): Outcome => ({
    ...outcomeOf(execution, reach, context.signal),
    ok: false,
    error,
    untouched: reach.isRepeatable,
  });
  if (context.signal.aborted) return discarded(`The command was stopped: ${messageOf(context.signal.reason)}`);
  if (!execution.started) return "unfaithful";
  const output = [execution.stderr, execution.stdout].map((bytes) => bytes.subarray(-65_536)).join();
  if (reach.isRepeatable && privilege() === "user" && overlayError.test(output)) return "unfaithful";

  return inTurn(context, async () => {
    let prepared: Prepared;
    try {
      const differences = withoutTrespasses(staging, reach, context);
      if (reach.isRepeatable && partsHardLinks(differences)) return "unfaithful";
      if (differences.some((difference) => isOvertaken(difference, staging.sinceNs))) return "overtaken";
      prepared = await prepare(differences, staging, context, attempt);
    } catch (error) {
      return discarded(`Its changes could not be captured, so none was made: ${messageOf(error)}`);
    }
    const { differences, changes, capture } = prepared;
    const planted = unapprovedHook(changes, reach, context);
    if (planted) return discarded(planted);
    if (changes.length === 0) return outcomeOf(execution, reach, context.signal);

    await context.record(capture);
    if (differences.some((difference) => isOvertaken(difference, staging.sinceNs))) {
      await context.record(await sealAlone({ changes: [], attempt: attempt.id }, context));
      return "overtaken";
    }
    await transition(
      changes.map((change) => moveOf(change, context.home)),
      staging.scratch,
    );
    claimTemp(changes, context);
    return { ...outcomeOf(execution, reach, context.signal), capture };
  });
}

function withoutTrespasses({ differences, execution }: Staging, reach: Reach, context: RunContext): Difference[] {
  const all = differences();
  const trespasses = new Set(all.filter((difference) => isTrespass(difference, reach, context)));
  const [first] = trespasses;
  if (first) {
    const notice = `qualm: changes to ${first.path} were discarded, since it is not this agent's; name it in \`writes\`\n`;
    execution.stderr = Buffer.concat([execution.stderr, Buffer.from(notice)]);
  }
  return all.filter((difference) => !trespasses.has(difference));
}

interface Prepared {
  differences: Difference[];
  changes: Change[];
  capture: Json;
}

function prepare(
  differences: Difference[],
  { sinceNs }: Staging,
  context: RunContext,
  { id }: Attempt,
): Promise<Prepared> {
  const skip = skipFor(context.assessment.effects, context);
  return saving(context, async (save) => {
    // A folder that others have used meanwhile keeps their time.
    const isStale = (change: Change): boolean => isTouch(change) && changedAfter(change.before, sinceNs);
    const changes = (await changesOf(differences, skip, save)).filter((change) => !isStale(change));
    const captured = changes.filter(({ path }) => !skip(path));
    noteTwins(captured, context);
    return { differences, changes, capture: await seal({ changes: captured, attempt: id }, save) };
  });
}

function moveOf({ path, before, after, staged }: Change, home: string): Move {
  const content = staged ? fileContent(staged) : storedContent(home, after?.content ?? "");
  return { path, from: before, to: after, inPlace: before?.inode === after?.inode, content };
}
