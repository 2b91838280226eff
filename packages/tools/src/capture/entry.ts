import { type BigIntStats, chmodSync, lstatSync, type Stats } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { type Attributes, readAttributes } from "./attributes.ts";
import { breathe } from "./breathe.ts";
import { bytesOf, type Content, chunkBytes, fileContent, hashOf } from "./content.ts";
import { gistOfGitIndex, largestIndexBytes } from "./git-index.ts";
import { hasCode, linkTarget, native } from "./names.ts";

/** What lies at a path. Sockets and devices are `special`: they hold no data, and are never made again. */
export type Entry = {
  type: "file" | "folder" | "link" | "pipe" | "special";
  mode: number;
  uid: number;
  gid: number;
  size: number;
  /** It has holes, which take no room on disk. */
  isSparse?: true;
  /** The same for all hard links to one file. */
  inode: string;
  links: number;
  accessedNs: string;
  modifiedNs: string;
  changedNs: string;
  /** A file's hash, or a link's target. */
  content?: string;
  /** Stands in for `content` in comparisons, where part of a file is only a cache. */
  gist?: string;
  attributes?: Attributes;
};

/** Null where there is nothing. */
export type State = Entry | null;

/** Hashes content, and may store it too. */
export type Digest = (content: Content) => Promise<string>;

const gitIndex = /\/\.git\/(.+\/)?index$/;

function typeOf(stats: BigIntStats): Entry["type"] {
  if (stats.isFile()) return "file";
  if (stats.isDirectory()) return "folder";
  if (stats.isSymbolicLink()) return "link";
  return stats.isFIFO() ? "pipe" : "special";
}

/** The part of a state that one `lstat` tells. */
export function glance(path: string): State {
  try {
    const stats = lstatSync(native(path), { bigint: true, throwIfNoEntry: false });
    if (!stats) return null;
    return {
      type: typeOf(stats),
      mode: Number(stats.mode) & 0o7777,
      uid: Number(stats.uid),
      gid: Number(stats.gid),
      size: Number(stats.size),
      ...(stats.size - stats.blocks * 512n >= chunkBytes && { isSparse: true }),
      // Inode numbers are reused at once; with the time of birth they are not.
      inode: `${stats.dev}:${stats.ino}:${stats.birthtimeNs}`,
      links: Number(stats.nlink),
      accessedNs: `${stats.atimeNs}`,
      modifiedNs: `${stats.mtimeNs}`,
      changedNs: `${stats.ctimeNs}`,
    };
  } catch (error) {
    if (hasCode(error, "ENOTDIR")) return null;
    throw error;
  }
}

/** For a look that must not fail: the action itself will meet the same error, and report it. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(native(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Adds content and attributes to a glance. */
export async function complete(path: string, entry: Entry, digest: Digest = hashOf): Promise<Entry> {
  await breathe();
  if (entry.type === "link") return { ...entry, content: linkTarget(path) };
  if (entry.type === "folder") return { ...entry, attributes: readAttributes(path) };
  if (entry.type !== "file") return entry;

  const isLockedOut = !(entry.mode & 0o400) && entry.uid !== 0 && entry.uid === process.getuid?.();
  if (isLockedOut) chmodSync(native(path), entry.mode | 0o400);
  try {
    const content = fileContent(path);
    const isGitIndex = gitIndex.test(path) && entry.size <= largestIndexBytes;
    const gist = isGitIndex ? gistOfGitIndex(bytesOf(content)) : undefined;
    return { ...entry, content: await digest(content), gist, attributes: readAttributes(path) };
  } finally {
    if (isLockedOut) chmodSync(native(path), entry.mode);
  }
}

/** An entry that doesn't exist yet, as this process would make it. */
export function freshEntry(type: "file" | "folder", inode: string): Entry {
  const now = `${Date.now()}000000`;
  const owner = { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
  const times = { accessedNs: now, modifiedNs: now, changedNs: now };
  return { type, mode: type === "file" ? 0o644 : 0o755, size: 0, inode, links: 1, ...owner, ...times };
}

/** Anything but a folder can have several names. */
export function isLinkable(state: State | undefined): state is Entry & { type: Exclude<Entry["type"], "folder"> } {
  return Boolean(state) && state?.type !== "folder";
}

export function sameContent(a: State, b: State): boolean {
  return a?.type === b?.type && (a?.gist ?? a?.content) === (b?.gist ?? b?.content);
}

/** The same to anyone who uses the file. Times and inodes don't count, since undo itself changes them. */
export function sameSubstance(a: State, b: State): boolean {
  return (
    sameContent(a, b) &&
    a?.mode === b?.mode &&
    a?.uid === b?.uid &&
    a?.gid === b?.gid &&
    isDeepStrictEqual(a?.attributes, b?.attributes)
  );
}

/** To the microsecond, which is as finely as Node can set a time. */
export function sameTime(a: State, b: State): boolean {
  return a?.modifiedNs.slice(0, -3) === b?.modifiedNs.slice(0, -3);
}

export function changedAfter(state: State, timeNs: bigint): boolean {
  return state !== null && BigInt(state.changedNs) > timeNs;
}
