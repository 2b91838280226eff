import { hash } from "node:crypto";

export interface IndexedFile {
  name: string;
  size: number;
  modifiedSeconds: number;
  /** Mode, object id and flags: what is staged, as opposed to git's cache of `stat`. */
  staged: string;
}

export const largestIndexBytes = 64 << 20;
const fixedBytes = 62;
const extendedFlag = 0x4000;

/** The files in a git index of version 2 or 3, with SHA-1 ids; undefined for anything else. See gitformat-index(5). */
export function parseGitIndex(bytes: Buffer): IndexedFile[] | undefined {
  if (!["DIRC\0\0\0\x02", "DIRC\0\0\0\x03"].includes(bytes.toString("latin1", 0, 8)) || bytes.length < 12) return;
  const files: IndexedFile[] = [];
  let start = 12;
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    if (start + fixedBytes > bytes.length) return;
    const flags = bytes.readUInt16BE(start + 60);
    const nameStart = start + fixedBytes + (flags & extendedFlag ? 2 : 0);
    const nameEnd = bytes.indexOf(0, nameStart);
    if (Math.min(nameEnd - nameStart, 0xfff) !== (flags & 0xfff)) return;
    files.push({
      name: bytes.toString("utf8", nameStart, nameEnd),
      size: bytes.readUInt32BE(start + 36),
      modifiedSeconds: bytes.readUInt32BE(start + 8),
      staged: bytes.toString("hex", start + 24, start + 28) + bytes.toString("hex", start + 40, nameStart),
    });
    start += (nameEnd - start + 8) & ~7;
  }
  return files;
}

/** A hash that stays the same when `git status` merely refreshes the index. */
export function gistOfGitIndex(bytes: Buffer): string | undefined {
  const files = parseGitIndex(bytes);
  return files && hash("sha256", files.map(({ name, staged }) => `${staged}${name}`).join("\0"));
}
