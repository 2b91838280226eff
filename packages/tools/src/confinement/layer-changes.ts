import type { Attributes } from "../capture/attributes.ts";
import type { Change } from "../capture/capture.ts";
import { complete, type Digest, type Entry, isLinkable, type State } from "../capture/entry.ts";
import { withoutUnchanged } from "../capture/snapshot.ts";
import type { Skip } from "../capture/walk.ts";
import { type Difference, markPrefix } from "./layer.ts";

function withoutMarks(attributes: Attributes = {}): Attributes | undefined {
  const own = Object.entries(attributes).filter(([name]) => !name.startsWith(markPrefix()));
  return own.length === 0 ? undefined : Object.fromEntries(own);
}

async function completeLeft(
  { entry, source, isOnLayer }: NonNullable<Difference["left"]>,
  save: Digest,
): Promise<Entry> {
  // A file below a renamed folder is still among the real files, where it will be gone by the time it is needed.
  if (!isOnLayer) return complete(source, entry, save);
  const read = await complete(source, { ...entry, mode: entry.mode | 0o400 });
  return { ...read, mode: entry.mode, attributes: withoutMarks(read.attributes) };
}

/** Reads both sides of each difference. Old content goes to `save`, except where `skip` says that it needs no capture. */
export async function changesOf(differences: readonly Difference[], skip: Skip, save: Digest): Promise<Change[]> {
  const changes: Change[] = [];
  for (const { path, real, left } of differences) {
    const before = real && (real.type === "file" && skip(path) ? real : await complete(path, real, save));
    const after = left && (await completeLeft(left, save));
    changes.push({ path, before, after, staged: after?.type === "file" && left?.isOnLayer ? left.source : undefined });
  }
  restoreIdentities(changes, differences);
  return withoutUnchanged(changes);
}

/** Every file on a layer has a new inode. This gives back the real one to those that were only edited or renamed. */
function restoreIdentities(changes: readonly Change[], differences: readonly Difference[]): void {
  const likeness = ({ content, modifiedNs }: Entry): string => `${content} ${modifiedNs}`;
  const oldByLikeness = new Map<string, Entry>();
  for (const { before } of changes) if (isLinkable(before)) oldByLikeness.set(likeness(before), before);

  const realInodes = new Map<string, string>();
  const taken = new Set<string>();
  const pair = (after: Entry, old: State | undefined): void => {
    if (old?.type !== after.type || realInodes.has(after.inode) || taken.has(old.inode)) return;
    realInodes.set(after.inode, old.inode);
    taken.add(old.inode);
  };
  const files = changes.flatMap(({ before, after }, index) =>
    isLinkable(after) ? [{ before, after, isCopiedUp: differences[index]?.left?.isCopiedUp }] : [],
  );
  // Files below a renamed folder were never copied, and still have their own.
  for (const { after } of files) taken.add(after.inode);
  for (const { before, after, isCopiedUp } of files) {
    // Only regular files carry the mark of a copy.
    if (!isCopiedUp && after.type === "file") continue;
    pair(after, before && likeness(before) === likeness(after) ? before : oldByLikeness.get(likeness(after)));
  }
  for (const { before, after, isCopiedUp } of files) if (isCopiedUp) pair(after, before);
  for (const { after } of files) after.inode = realInodes.get(after.inode) ?? after.inode;
}
