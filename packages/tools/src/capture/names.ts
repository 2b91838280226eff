import { isUtf8 } from "node:buffer";
import { readdirSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";

// A file name is bytes. Where they aren't UTF-8, each high byte travels as a lone surrogate, which JSON keeps.
const escapeBase = 0xdc00;
const escapedByte = /([\udc80-\udcff])/u;

export function decodeName(name: Buffer): string {
  if (isUtf8(name)) return name.toString();
  // A path is decoded a name at a time, so that it is spelt the same however it was reached.
  const slash = name.indexOf("/");
  if (slash >= 0) return `${decodeName(name.subarray(0, slash))}/${decodeName(name.subarray(slash + 1))}`;
  return String.fromCharCode(...Array.from(name, (byte) => (byte < 0x80 ? byte : escapeBase + byte)));
}

/** A path as the system knows it. */
export function native(path: string): string | Buffer {
  if (!escapedByte.test(path)) return path;
  const parts = path.split(escapedByte);
  return Buffer.concat(parts.map((part, index) => Buffer.from(index % 2 ? [part.charCodeAt(0) - escapeBase] : part)));
}

export function namesIn(folder: string): string[] {
  return readdirSync(native(folder), "buffer").map(decodeName).sort();
}

export function linkTarget(path: string): string {
  return decodeName(readlinkSync(native(path), "buffer"));
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? "");
}

/** Whether a folder is there, and is reached through no link. */
export function isRealFolder(path: string): boolean {
  try {
    return realpathSync.native(native(`${path}/`), "buffer").equals(Buffer.from(native(path)));
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "ELOOP")) return false;
    throw error;
  }
}

/** The path with its links resolved, as far as it exists. */
export function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path === "/" ? path : join(resolveLinks(dirname(path)), path.slice(dirname(path).length));
  }
}
