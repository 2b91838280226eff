import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";

const TAIL_BYTES = 2000;

/**
 * @param {string} file
 * @param {number} start
 * @returns {Promise<string>}
 */
export function logFrom(file, start) {
  return text(createReadStream(file, { start }));
}

/**
 * The end of a log, worded to follow an error message.
 * @param {string} file
 * @returns {Promise<string>}
 */
export async function logTail(file) {
  const { size } = await stat(file);
  return `${file} ends:\n${await logFrom(file, Math.max(0, size - TAIL_BYTES))}`;
}
