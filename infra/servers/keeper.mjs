// The background process that holds the servers of its working directory, and answers the command line.
import { once } from "node:events";
import { chmodSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { askKeeper, CONTROL_SOCKET } from "./control.mjs";
import { SERVER_NAMES, startServers } from "./start-servers.mjs";

/** @import { Reply } from "./control.mjs" */

const ORPHAN_CHECK_MS = 1000;

/** @type {Promise<import("../servers.d.mts").Servers> | undefined} */
let starting;

const control = createServer({ allowHalfOpen: true }, (socket) => {
  // An interrupted command must not take the servers with it.
  socket.on("error", () => {});
  socket.once("data", async (request) => {
    const reply = await answer(String(request)).catch((error) => ({ error: error.message }));
    socket.end(JSON.stringify(reply));
  });
});

/**
 * @param {string} request
 * @returns {Promise<Reply>}
 */
async function answer(request) {
  starting ??= startServers({ directory: process.cwd() }).catch((error) => {
    control.close();
    throw error;
  });
  const servers = await starting;
  if (request === "stop") {
    await servers.stop();
    control.close();
    return { env: {} };
  }
  if (request === "start") await servers.start();
  const down = SERVER_NAMES.filter((name) => !servers.running().includes(name));
  return down.length > 0 ? { error: `Not running: ${down.join(", ")}. Run start again.` } : { env: servers.env };
}

/** @returns {Promise<void>} */
async function listen() {
  await once(control.listen(CONTROL_SOCKET), "listening");
  chmodSync(CONTROL_SOCKET, 0o600);
  const { ino } = statSync(CONTROL_SOCKET);
  // Once the socket is gone, as when the directory is deleted, nobody could stop the servers any more.
  setInterval(() => {
    if (control.listening && statSync(CONTROL_SOCKET, { throwIfNoEntry: false })?.ino !== ino) process.exit(1);
  }, ORPHAN_CHECK_MS).unref();
}

try {
  await listen();
} catch (error) {
  if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EADDRINUSE") throw error;
  // Either another keeper came first, or one was killed and left its socket.
  if (!(await askKeeper("status"))) {
    rmSync(CONTROL_SOCKET, { force: true });
    await listen();
  }
}
process.send?.("listening");
