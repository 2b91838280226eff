import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { type Change, isTouch } from "./capture.ts";
import { type Content, fileContent, hashOf } from "./content.ts";
import { complete, freshEntry, glance, type State, sameContent, sameSubstance, sameTime } from "./entry.ts";
import { isRealFolder, native } from "./names.ts";
import { isStored, type Store, storedContent } from "./store.ts";
import type { Move } from "./transition.ts";
import { walk } from "./walk.ts";

export interface Circumstances {
  store: Store;
  /** The step may have died between `before` and `after`. */
  stepDied: boolean;
  /** An earlier undo died between `after` and `before`. */
  undoDied: boolean;
  /** Paths whose `after` may be someone else's work. */
  doubtful: ReadonlySet<string>;
}

export interface UndoPlan {
  moves: Move[];
  /** The moves that would overwrite later work, each with the reason. */
  conflicts: Map<string, string>;
}

/** The state at a path, where a parent that has become a link counts as nothing being there. */
export async function stateAt(path: string): Promise<State> {
  const entry = isRealFolder(dirname(path)) ? glance(path) : null;
  return entry && complete(path, entry);
}

/** Works out what undoing the changes takes, from the files as they are now. Changes nothing. */
export async function planUndo(changes: readonly Change[], circumstances: Circumstances): Promise<UndoPlan> {
  const { store, stepDied, undoDied, doubtful } = circumstances;
  const moves = new Map<string, Move>();
  const conflicts = new Map<string, string>();
  const add = (path: string, from: State, to: State, how?: Partial<Move>): void => {
    moves.set(path, { path, from, to, inPlace: false, content: storedContent(store, to?.content ?? ""), ...how });
  };

  for (const change of changes) {
    const { path, after } = change;
    const before = change.before?.type === "special" ? null : change.before;
    const now = await stateAt(path);
    const isAsLeft = sameSubstance(now, after) && !doubtful.has(path);
    const isOurs = isAsLeft || (!doubtful.has(path) && (await isHalfway(now, change, circumstances)));
    if (isTouch(change)) {
      if (!now || !isOurs || !(sameTime(now, after) || stepDied || undoDied)) continue;
    } else if (!isOurs) {
      if (sameSubstance(now, before)) continue;
      conflicts.set(path, `It was ${now ? (after ? "changed" : "created") : "deleted"} after the step`);
    }
    const hasTwin = change.twin !== undefined && sameSubstance(await stateAt(change.twin), before);
    add(path, now, before, { inPlace: before?.inode === after?.inode, twin: hasTwin ? change.twin : undefined });
  }

  const recorded = new Map(changes.map(({ path, before }) => [path, before]));
  // The loop also visits the moves that it adds, and so works its way up to a folder that exists.
  for (const { path, from, to } of moves.values()) {
    const parent = dirname(path);
    if (to && !moves.has(parent) && !isRealFolder(parent)) {
      conflicts.set(parent, "The folder was removed or replaced after the step");
      add(parent, await stateAt(parent), recorded.get(parent) ?? freshEntry("folder", parent));
    }
    if (from?.type !== "folder" || to?.type === "folder" || !(to || conflicts.has(path))) continue;
    for (const [inside, entry] of walk(path)) {
      if (moves.has(inside)) continue;
      conflicts.set(inside, "It was created after the step");
      add(inside, await complete(inside, entry), null);
    }
  }
  return { moves: [...moves.values()], conflicts };
}

/** Whether a process that died could have left the path like this, with nothing in it that is not known anyway. */
async function isHalfway(now: State, change: Change, { store, stepDied, undoDied }: Circumstances): Promise<boolean> {
  const { path, before, after, staged } = change;
  if (!stepDied && !undoDied) return false;
  if (sameContent(now, before) || sameContent(now, after)) return true;
  // A path is empty for a moment while one thing replaces another.
  if (!now) return before?.inode !== after?.inode;
  if (now.type !== "file") return false;

  const sources: Content[] = [];
  for (const target of [undoDied ? before : null, stepDied ? after : null]) {
    if (target?.type !== "file" || !target.content) continue;
    if (now.size === 0) return true;
    if (isStored(store.home, target.content)) sources.push(storedContent(store, target.content));
  }
  if (stepDied && staged && existsSync(native(staged))) sources.push(fileContent(staged));
  const written = await hashOf(fileContent(path));
  for (const source of sources) if ((await hashOf(source, now.size)) === written) return true;
  return false;
}
