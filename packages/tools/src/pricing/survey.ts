import { accessSync, constants, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Entry, glance } from "../capture/entry.ts";
import { type IndexedFile, parseGitIndex } from "../capture/git-index.ts";
import { native } from "../capture/names.ts";
import { type Skip, walk } from "../capture/walk.ts";

/** What a bounded look at a path found. */
export interface Survey {
  files: number;
  /** Files that git could not give back. */
  uniqueFiles: number;
  uniqueBytes: number;
  isRecent: boolean;
  /** The look ended at its bound, so there is more. */
  isPartial: boolean;
}

const recentMs = 24 * 3_600_000;
const largestReadIndexBytes = 4 << 20;
/** A survey goes into notes that people approve, so it looks equally far every time. */
const mostSurveyedPaths = 200;
let lastIndex: { key: string; files: Map<string, IndexedFile> } | undefined;

function gitIndexOf(workspace: string): Map<string, IndexedFile> {
  const path = join(workspace, ".git/index");
  const entry = glance(path);
  if (entry?.type !== "file" || entry.size > largestReadIndexBytes) return new Map();
  const key = `${path} ${entry.inode} ${entry.changedNs}`;
  if (lastIndex?.key !== key) {
    const files = parseGitIndex(readFileSync(path)) ?? [];
    lastIndex = { key, files: new Map(files.map((file) => [join(workspace, file.name), file])) };
  }
  return lastIndex.files;
}

export function survey(root: string, workspace: string, skip: Skip): Survey {
  const found: Survey = { files: 0, uniqueFiles: 0, uniqueBytes: 0, isRecent: false, isPartial: false };
  let index: Map<string, IndexedFile> | undefined;
  let left = mostSurveyedPaths;
  for (const [path, entry] of walk(root, skip)) {
    if (left-- === 0) return { ...found, isPartial: true };
    if (entry.type !== "file") continue;
    found.files += 1;
    index ??= gitIndexOf(workspace);
    const modifiedMs = Number(entry.modifiedNs) / 1e6;
    const indexed = index.get(path);
    if (indexed?.size === entry.size && indexed.modifiedSeconds === Math.floor(modifiedMs / 1000)) continue;
    found.uniqueFiles += 1;
    found.uniqueBytes += entry.size;
    found.isRecent ||= Date.now() - modifiedMs < recentMs;
  }
  return found;
}

function checkCapturable(path: string, { type, uid }: Entry): void {
  const user = process.getuid?.();
  if (type === "file" && user !== 0 && uid !== user) accessSync(native(path), constants.R_OK);
}

/** The bytes in the first `mostPaths` paths, and whether those were all. Throws where something can't be read. */
export function weighUp(root: string, skip: Skip, mostPaths: number): { bytes: number; isPartial: boolean } {
  let bytes = 0;
  let left = mostPaths;
  for (const [path, entry] of walk(root, skip)) {
    if (left-- === 0) return { bytes, isPartial: true };
    checkCapturable(path, entry);
    if (entry.type === "file") bytes += entry.size;
  }
  return { bytes, isPartial: false };
}
