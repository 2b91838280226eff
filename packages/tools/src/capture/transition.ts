import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readAttributes, writeAttributes } from "./attributes.ts";
import { breathe } from "./breathe.ts";
import type { Content } from "./content.ts";
import { type Entry, glance, isLinkable, type State } from "./entry.ts";
import { hasCode, isRealFolder, native } from "./names.ts";
import { setTimes } from "./times.ts";

/** One path's way from the state that it is in to the state that is wanted. */
export interface Move {
  path: string;
  from: State;
  to: State;
  /** The file keeps its inode, so that its other links and its open descriptors follow. */
  inPlace: boolean;
  content: Content;
  /** An existing hard link to the wanted file. */
  twin?: string;
}

/**
 * Carries out the moves. Applying a layer and undoing a step are both this. A folder that still holds someone else's
 * files stays. `scratch` is a private folder that the caller removes afterwards.
 */
export async function transition(unordered: readonly Move[], scratch: string): Promise<void> {
  const moves = unordered.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const deepestFirst = moves.toReversed();
  const unlocked = unlockFolders(moves);
  const pathByInode = survivingFiles(moves, scratch);
  for (const move of deepestFirst) {
    if (move.from && !isKept(move)) remove(move.path, move.from);
    await breathe();
  }
  for (const move of moves) {
    if (move.to) await make(move, move.to, pathByInode);
    await breathe();
  }
  for (const [path, mode] of unlocked) if (isRealFolder(path)) fs.chmodSync(native(path), mode);
  for (const { path, to } of deepestFirst) if (to) setMetadata(path, to);
}

function isKept({ from, to, inPlace }: Move): boolean {
  if (!from || from.type !== to?.type) return false;
  return from.type === "folder" || (inPlace && (from.type === "file" || from.content === to.content));
}

/** Makes read-only folders writable for a while, and returns their modes. */
function unlockFolders(moves: readonly Move[]): Map<string, number> {
  const modes = new Map<string, number>();
  for (const folder of new Set(moves.map(({ path }) => dirname(path)))) {
    const entry = isRealFolder(folder) ? glance(folder) : null;
    if (!entry || (entry.mode & 0o700) === 0o700 || entry.uid !== process.getuid?.()) continue;
    fs.chmodSync(native(folder), entry.mode | 0o700);
    modes.set(folder, entry.mode);
  }
  return modes;
}

/** Where wanted files already are. One that only changes its name is held by a link, and so keeps its inode. */
function survivingFiles(moves: readonly Move[], scratch: string): Map<string, string> {
  const pathByInode = new Map<string, string>();
  const wanted = new Map<string, Entry>();
  for (const move of moves) {
    if (!isLinkable(move.to)) continue;
    const existing = isKept(move) ? move.path : move.twin;
    if (existing) pathByInode.set(move.to.inode, existing);
    wanted.set(move.to.inode, move.to);
  }
  for (const [index, { path, from }] of moves.entries()) {
    if (!isLinkable(from) || pathByInode.has(from.inode)) continue;
    if (!wanted.has(from.inode) || wanted.get(from.inode)?.content !== from.content) continue;
    const held = join(scratch, `held-${index}`);
    if (tryLink(path, held)) pathByInode.set(from.inode, held);
  }
  return pathByInode;
}

function tryLink(existing: string, path: string): boolean {
  try {
    fs.linkSync(native(existing), native(path));
    return true;
  } catch (error) {
    if (hasCode(error, "EXDEV", "EPERM", "ENOTSUP")) return false;
    throw error;
  }
}

function remove(path: string, entry: Entry): void {
  try {
    (entry.type === "folder" ? fs.rmdirSync : fs.unlinkSync)(native(path));
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTEMPTY")) throw error;
  }
}

async function make(move: Move, to: Entry, pathByInode: Map<string, string>): Promise<void> {
  const { path, from } = move;
  if (isKept(move)) {
    if (to.type === "file" && from?.content !== to.content) await overwrite(move, to);
  } else if (to.type === "folder") {
    fs.mkdirSync(native(path), { mode: 0o700, recursive: true });
  } else {
    const existing = pathByInode.get(to.inode);
    if (!existing || !tryLink(existing, path)) await create(move, to);
    pathByInode.set(to.inode, existing ?? path);
  }
}

async function create({ path, content }: Move, to: Entry): Promise<void> {
  if (to.type === "link") fs.symlinkSync(native(to.content ?? ""), native(path));
  else if (to.type === "pipe") execFileSync("xargs", ["-0", "mkfifo"], { input: native(path) });
  else await write(path, content, to, fs.constants.O_EXCL);
}

async function overwrite({ path, from, content }: Move, to: Entry): Promise<void> {
  if (from && !(from.mode & 0o200) && from.uid === process.getuid?.()) fs.chmodSync(native(path), to.mode | 0o200);
  await write(path, content, to, fs.constants.O_TRUNC);
}

async function write(path: string, content: Content, { isSparse }: Entry, flag: number): Promise<void> {
  const { O_WRONLY, O_CREAT, O_NOFOLLOW, O_APPEND } = fs.constants;
  const descriptor = fs.openSync(native(path), O_WRONLY | O_CREAT | O_NOFOLLOW | O_APPEND | flag, 0o600);
  try {
    for (const chunk of content()) {
      const isHole = isSparse && chunk.equals(Buffer.alloc(chunk.length));
      if (isHole) fs.ftruncateSync(descriptor, fs.fstatSync(descriptor).size + chunk.length);
      else fs.writeFileSync(descriptor, chunk);
      await breathe();
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function setMetadata(path: string, to: Entry): void {
  const now = glance(path);
  if (now?.type !== to.type) throw new Error(`${path} is not the ${to.type} that it should have become`);
  const isReowned = now.uid !== to.uid || now.gid !== to.gid;
  if (isReowned) ifPermitted(() => fs.lchownSync(native(path), to.uid, to.gid));
  const hasAttributes = to.type === "file" || to.type === "folder";
  let mode = now.mode;
  if (hasAttributes && mode & 0o400 && !isDeepStrictEqual(readAttributes(path), to.attributes)) {
    mode |= 0o200;
    fs.chmodSync(native(path), mode);
    writeAttributes(path, to.attributes);
  }
  // After the owner, since a change of owner clears the set-id bits.
  if (to.type !== "link" && (isReowned || mode !== now.mode || mode !== to.mode)) fs.chmodSync(native(path), to.mode);
  if (now.modifiedNs !== to.modifiedNs) ifPermitted(() => setTimes(path, to));
}

/** An ordinary user can't give a file away, or date another's. The rest must still be put in place. */
function ifPermitted(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!hasCode(error, "EPERM")) throw error;
  }
}
