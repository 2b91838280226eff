import type { Place } from "@qualm/core";
import type { Change } from "./capture.ts";
import { isLinkable } from "./entry.ts";
import { hasCode } from "./names.ts";
import { walk } from "./walk.ts";

const mostSearchedPaths = 20_000;

/** For each file that loses one of its hard links, notes another in the workspace, so that undo can link to it. */
export function noteTwins(changes: readonly Change[], { workspace, home }: Place): void {
  const changed = new Set(changes.map(({ path }) => path));
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    const { before, after } = change;
    if (!isLinkable(before) || before.links === 1 || before.inode === after?.inode) continue;
    groups.getOrInsert(before.inode, []).push(change);
  }
  for (const [inode, group] of groups) if (group.length === group[0]?.before?.links) groups.delete(inode);

  let left = mostSearchedPaths;
  try {
    for (const [path, { inode }] of walk(workspace, (path) => path === home)) {
      if (groups.size === 0 || left-- === 0) return;
      if (changed.has(path)) continue;
      for (const change of groups.get(inode) ?? []) change.twin = path;
      groups.delete(inode);
    }
  } catch (error) {
    if (!hasCode(error, "EACCES", "ENOENT")) throw error;
  }
}
