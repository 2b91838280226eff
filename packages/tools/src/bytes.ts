import { isUtf8 } from "node:buffer";

/** Bytes as JSON, with nothing lost. */
export function textOrBase64(bytes: Buffer): string | { base64: string } {
  return isUtf8(bytes) ? bytes.toString("utf8") : { base64: bytes.toString("base64") };
}

/** The most that is kept of one file or one output stream. */
export const mostOutputBytes = 32 << 20;
