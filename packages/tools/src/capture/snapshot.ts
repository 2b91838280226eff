import { dirname } from "node:path";
import { isWithin } from "@qualm/core";
import type { Change, Watch } from "./capture.ts";
import { complete, type Digest, type Entry, glance, type State, sameSubstance, sameTime } from "./entry.ts";
import { hasCode, isRealFolder } from "./names.ts";
import { type Skip, walk } from "./walk.ts";

export const mostCapturedPaths = 500_000;
/** File times come from a coarse clock, so an equal time proves nothing for a file that changed this shortly before. */
const clockSlackNs = 20_000_000n;

export interface Snapshot {
  /** Every path that was found, with `after` the same as `before`. */
  changes: Change[];
  watch: Watch;
}

/** The paths that lie below no other. */
export function outermost(paths: Iterable<string>): string[] {
  const all = new Set(paths);
  const isNested = (path: string): boolean => path !== "/" && (all.has(dirname(path)) || isNested(dirname(path)));
  return [...all].filter((path) => !isNested(path));
}

/** The path itself if its folder exists, or else the first folder that would have to be made for it. */
export function firstMissing(path: string): string {
  return path === "/" || glance(dirname(path)) ? path : firstMissing(dirname(path));
}

/** The roots with all below them, and the folders that hold them, whose times change with them. */
function* scan(roots: readonly string[], skip: Skip): Generator<[string, Entry]> {
  const parents = new Set(roots.map(dirname).filter(isRealFolder));
  for (const parent of parents) {
    const entry = glance(parent);
    if (entry && entry.uid === (process.getuid?.() || entry.uid)) yield [parent, entry];
  }
  for (const root of roots) if (parents.has(dirname(root))) yield* walk(root, skip);
}

async function completeIfThere(path: string, entry: Entry, digest?: Digest): Promise<State> {
  try {
    return await complete(path, entry, digest);
  } catch (error) {
    if (hasCode(error, "ENOENT") && !glance(path)) return null;
    throw error;
  }
}

/** Saves all that lies at and below the paths. */
export async function takeSnapshot(paths: readonly string[], skip: Skip, save: Digest): Promise<Snapshot> {
  const roots = outermost(paths.map(firstMissing));
  const watch: Watch = { roots, skipped: [], takenNs: `${Date.now()}000000` };
  const changes: Change[] = [];
  for (const [path, entry] of scan(roots, (path) => skip(path) && watch.skipped.push(path) > 0)) {
    if (changes.length >= mostCapturedPaths) throw new Error(`A capture holds at most ${mostCapturedPaths} paths`);
    const before = await completeIfThere(path, entry, save);
    changes.push({ path, before, after: before });
  }
  return { changes, watch };
}

function isUnchanged({ before, after }: Change): boolean {
  const hasSameLinks = before?.type === "folder" || (before?.inode === after?.inode && before?.links === after?.links);
  const hasSameBytes = before?.content === after?.content;
  return sameSubstance(before, after) && hasSameBytes && sameTime(before, after) && hasSameLinks;
}

/** A folder counts as changed when a name in it does, even if its time was put back: undo will disturb that time. */
export function withoutUnchanged(all: readonly Change[]): Change[] {
  const changed = new Set(all.filter((change) => !isUnchanged(change)));
  const renamed = [...changed].filter(({ before, after }) => !staysPut(before, after));
  const parents = new Set(renamed.map(({ path }) => dirname(path)));
  return all.filter((change) => changed.has(change) || parents.has(change.path));
}

function staysPut(before: State, after: State): boolean {
  return before?.inode === after?.inode || (before?.type === "folder" && after?.type === "folder");
}

/** What has changed since the snapshot. */
export async function changesSince({ changes, watch }: Snapshot, skip: Skip): Promise<Change[]> {
  const found = new Map<string, Change>();
  for (const { path, before } of changes) if (!skip(path)) found.set(path, { path, before, after: null });
  const skipped = new Set(watch.skipped);
  const settledNs = BigInt(watch.takenNs) - clockSlackNs;
  for (const [path, entry] of scan(watch.roots, (path) => skipped.has(path) || skip(path))) {
    const before = found.get(path)?.before ?? null;
    if (!before && !watch.roots.some((root) => isWithin(path, root))) continue;
    const isSettled = before?.inode === entry.inode && before.changedNs === entry.changedNs;
    const after = isSettled && BigInt(entry.changedNs) < settledNs ? before : await completeIfThere(path, entry);
    found.set(path, { path, before, after });
  }
  return withoutUnchanged([...found.values()]);
}
