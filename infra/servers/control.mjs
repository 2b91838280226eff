import { connect } from "node:net";
import { text } from "node:stream/consumers";

// Relative to the data directory, which both sides work in: a socket's path is limited to about 100 bytes.
// Unlike a pid file, a socket can't come to mean another process.
export const CONTROL_SOCKET = "control.sock";

/** @typedef {"start" | "stop" | "status"} Request */
/** @typedef {{ env: Record<string, string> } | { error: string }} Reply */

/**
 * Asks the keeper of the current directory. Resolves to nothing if there is none.
 * @param {Request} request
 * @returns {Promise<Reply | undefined>}
 */
export async function askKeeper(request) {
  try {
    return JSON.parse(await text(connect(CONTROL_SOCKET).end(request)));
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (code === "ENOENT" || code === "ECONNREFUSED") return undefined;
    throw error;
  }
}
