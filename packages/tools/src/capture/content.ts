import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { breathe } from "./breathe.ts";
import { native } from "./names.ts";

export const chunkBytes = 1 << 20;

/** Bytes that can be read more than once, a chunk at a time. A chunk is valid only until the next is asked for. */
export type Content = () => Iterable<Buffer>;

/** Neither follows a link nor waits on a pipe, should one have taken the file's place. */
export const plainRead = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** A file as long as it is when reading starts: a log that keeps growing is not chased. */
export function fileContent(path: string): Content {
  return function* () {
    const descriptor = openSync(native(path), plainRead);
    try {
      let left = fstatSync(descriptor).size;
      const buffer = Buffer.allocUnsafe(Math.min(left, chunkBytes));
      while (left > 0) {
        const length = readSync(descriptor, buffer, 0, Math.min(left, buffer.length), null);
        if (length === 0) return;
        left -= length;
        yield buffer.subarray(0, length);
      }
    } finally {
      closeSync(descriptor);
    }
  };
}

export function bytesContent(bytes: Buffer): Content {
  return function* () {
    for (let start = 0; start < bytes.length; start += chunkBytes) yield bytes.subarray(start, start + chunkBytes);
  };
}

export function bytesOf(content: Content): Buffer {
  return Buffer.concat(Array.from(content(), (chunk) => Buffer.from(chunk)));
}

/** The SHA-256 of the content, or of its start. */
export async function hashOf(content: Content, mostBytes = Number.POSITIVE_INFINITY): Promise<string> {
  const hash = createHash("sha256");
  let left = mostBytes;
  for (const chunk of content()) {
    hash.update(chunk.subarray(0, Math.min(left, chunk.length)));
    left -= chunk.length;
    if (left <= 0) break;
    await breathe();
  }
  return hash.digest("hex");
}
