import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { InputError, messageOf } from "@qualm/core";
import { mostDocumentBytes, tooLarge } from "./limits.ts";

const causes: Record<string, string> = {
  ENOENT: "no such file",
  ENOTDIR: "no such file",
  EISDIR: "a folder, not a file",
  EACCES: "no permission to read it",
};

/** The path `-` stands for standard input. */
export async function readTextFile(path: string): Promise<string> {
  // A stream that stops one byte past the limit also bounds pipes, whose size isn't known beforehand.
  const bytes = await buffer(
    createReadStream(path, { end: mostDocumentBytes, fd: path === "-" ? 0 : undefined }),
  ).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`${path}: ${causes[error.code ?? ""] ?? messageOf(error)}`);
  });
  if (bytes.length > mostDocumentBytes) throw new InputError(`${path}: ${tooLarge}`);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new InputError(`${path}: not UTF-8 text; save it as UTF-8`);
  return bytes.toString();
}
