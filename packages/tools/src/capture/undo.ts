import { hash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { fileResource, type Json, type Place, type Refusal, type UndoContext, type Undone } from "@qualm/core";
import { unreportedChanges } from "../hosted/unreported.ts";
import { zonesOf } from "../pricing/zones.ts";
import { attemptsAt, isAlive, removeTree, timeOfDeathNs } from "./attempt.ts";
import { type Capture, type Change, seal, unseal } from "./capture.ts";
import { fileContent, hashOf } from "./content.ts";
import { unifiedDiff } from "./diff.ts";
import { changedAfter, complete, sameSubstance } from "./entry.ts";
import { inTurn } from "./lock.ts";
import { changesSince } from "./snapshot.ts";
import { isStored, saving, storeAt, storedContent } from "./store.ts";
import { sharpenTimes } from "./times.ts";
import { type Move, transition } from "./transition.ts";
import { planUndo, stateAt } from "./undo-plan.ts";

const collected = "Its capture has been removed by `qualm gc`";
const dyingMs = 5000;

function refusal(path: string, reason: string): Refusal {
  return { resource: fileResource(path), reason };
}

/** `Tool.undo` for every capture of files. */
export async function undoFiles(logged: Json, context: UndoContext): Promise<Undone> {
  const { home, workspace } = context;
  const capture = unseal(logged, context);
  if (!capture) return { restored: [], refused: [refusal(workspace, collected)] };
  const { attempt, watch } = capture;
  if (attempt && (await isAlive(home, attempt, dyingMs))) {
    return { restored: [], refused: [refusal(workspace, "The step's command is still running")] };
  }
  const undone = await inTurn(context, () => restore(capture, context));
  // A dead attempt's layers were kept only to recognise its half-written files.
  const isDone = !context.dryRun && undone.refused.length === 0;
  if (isDone && attempt && !watch) await removeTree(join(attemptsAt(home), attempt));
  return undone;
}

/** For a step that finds, while it runs, that its own changes must not stay. */
export function takeBack(changes: Change[], place: Place): Promise<Undone> {
  return restore({ changes }, { ...place, interrupted: true, dryRun: false, force: false, record: async () => {} });
}

async function restore(capture: Capture, context: UndoContext): Promise<Undone> {
  const { home } = context;
  // This folder exists from the first change that undo makes to the last, so it tells of an undo that died.
  const marker = join(storeAt(home).restoring, hash("sha256", JSON.stringify(capture.changes)));
  const undoDied = existsSync(marker);
  const { changes, doubtful } = await changesOf(capture, context, undoDied);
  const { moves, conflicts } = await planUndo(changes, {
    store: context,
    stepDied: context.interrupted,
    undoDied,
    doubtful,
  });

  const refused = await unrestorable(moves, home);
  const diff = context.dryRun && refused.length === 0 ? { diff: await diffOf(moves, context) } : {};
  if (!context.force) for (const [path, reason] of conflicts) refused.push(refusal(path, reason));
  if (refused.length > 0) return { restored: [], refused, ...diff };

  const restored = moves.filter(({ from, to }) => !sameSubstance(from, to)).map(({ path }) => fileResource(path));
  if (context.dryRun || moves.length === 0) return { restored, refused, ...diff };
  if (conflicts.size > 0) await context.record(await captureDisplaced(moves, context));

  mkdirSync(marker, { recursive: true, mode: 0o700 });
  await transition(moves, mkdtempSync(join(marker, "scratch-")));
  await sharpenTimes(moves.flatMap(({ path, to }) => (to ? [[path, to] as const] : [])));
  await removeTree(marker);
  await verify(moves);
  return { restored, refused };
}

/** A command that died while it acted on the real files made those changes that are older than its death. */
async function changesOf(
  { changes, watch, attempt, hosted }: Capture,
  context: UndoContext,
  undoDied: boolean,
): Promise<{ changes: Change[]; doubtful: Set<string> }> {
  if (watch && hosted) return unreportedChanges({ changes, watch }, hosted.intended, context);
  if (!watch || !attempt) return { changes, doubtful: new Set() };
  const found = await changesSince({ changes, watch }, zonesOf(context).needsNoCapture);
  const deathNs = timeOfDeathNs(context.home, attempt);
  const doubtful = new Set<string>();
  for (const { path, before, after } of found) {
    // An old folder's time changes with its files, which are judged one by one.
    const isOldFolder = after?.type === "folder" && (undoDied || after.inode === before?.inode);
    const isLater = deathNs === undefined || (!isOldFolder && changedAfter(after, deathNs));
    if (!isLater) continue;
    const isHalfRestored =
      undoDied &&
      before?.type === "file" &&
      after?.type === "file" &&
      after.content === (await hashOf(storedContent(context, before.content ?? ""), after.size));
    if (!isHalfRestored) doubtful.add(path);
  }
  return { changes: found, doubtful };
}

/** Old content that is gone or damaged, found before anything is overwritten. */
async function unrestorable(moves: readonly Move[], home: string): Promise<Refusal[]> {
  const refused: Refusal[] = [];
  for (const { path, from, to, inPlace, content } of moves) {
    if (to?.type !== "file" || (inPlace && from?.content === to.content)) continue;
    if (!isStored(home, to.content ?? "")) refused.push(refusal(path, collected));
    else if ((await hashOf(content).catch(() => "")) !== to.content)
      refused.push(refusal(path, "Its capture is damaged"));
  }
  return refused;
}

function diffOf(moves: readonly Move[], { workspace }: UndoContext): Promise<string> {
  const sides = moves.map(({ path, from, to, content }) => ({
    path,
    old: from && { ...from, read: fileContent(path) },
    new: to && { ...to, read: content },
  }));
  return unifiedDiff(sides, workspace);
}

/** A forced undo is itself a change, and is captured like one. */
function captureDisplaced(moves: readonly Move[], context: UndoContext): Promise<Json> {
  return saving(context, async (save) => {
    const changes: Change[] = [];
    for (const { path, from, to, inPlace } of moves) {
      const before = from && (await complete(path, from, save));
      changes.push({ path, before, after: to && from && inPlace ? { ...to, inode: from.inode } : to });
    }
    return seal({ changes }, save);
  });
}

async function verify(moves: readonly Move[]): Promise<void> {
  const wrong: string[] = [];
  for (const { path, to } of moves) {
    const now = await stateAt(path);
    const holdsLaterWork = !to && now?.type === "folder";
    if (!holdsLaterWork && !sameSubstance(now, to)) wrong.push(path);
  }
  if (wrong.length > 0) {
    throw new Error(`After undo, the content, mode or owner is not as captured: ${wrong.slice(0, 10).join(", ")}`);
  }
}
