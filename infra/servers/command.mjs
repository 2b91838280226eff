import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { askKeeper } from "./control.mjs";
import { logTail } from "./log-file.mjs";

/** @import { Reply, Request } from "./control.mjs" */

const USAGE = "Usage: node infra/servers.mjs start|stop|status [DIRECTORY]";
const DEFAULT_DIRECTORY = fileURLToPath(new URL("../../.servers", import.meta.url));

/**
 * Prints only `export` lines on standard output, so that it can be given to `eval`.
 * @param {string[]} args
 * @returns {Promise<number>} The exit code.
 */
export async function runCommand([request, directory = DEFAULT_DIRECTORY, ...extra]) {
  const known = request === "start" || request === "stop" || request === "status";
  if (!known || extra.length > 0 || directory.startsWith("-")) {
    console.error(USAGE);
    return 2;
  }
  const reply = await send(request, resolve(directory)).catch((error) => ({ error: error.message }));
  if (!reply) {
    console.error(`No servers are running in ${directory}.`);
    return request === "stop" ? 0 : 1;
  }
  if ("error" in reply) {
    console.error(reply.error);
    return 1;
  }
  for (const [name, value] of Object.entries(reply.env)) console.log(`export ${name}='${value}'`);
  console.error(`Postgres, NATS and Temporal are ${request === "stop" ? "stopped" : "running"}. Data: ${directory}`);
  return 0;
}

/**
 * @param {Request} request
 * @param {string} directory
 * @returns {Promise<Reply | undefined>}
 */
async function send(request, directory) {
  if (request === "start") mkdirSync(directory, { recursive: true, mode: 0o700 });
  if (!existsSync(directory)) return undefined;
  process.chdir(directory);
  const reply = await askKeeper(request);
  if (reply || request !== "start") return reply;
  console.error("Starting Postgres, NATS and Temporal. The first start installs any that are missing.");
  await startKeeper();
  return askKeeper(request);
}

/** @returns {Promise<void>} */
async function startKeeper() {
  const logFile = resolve("keeper.log");
  const log = openSync(logFile, "a", 0o600);
  const keeper = fork(new URL("keeper.mjs", import.meta.url), { detached: true, stdio: ["ignore", log, log, "ipc"] });
  const [outcome] = await Promise.race([once(keeper, "message"), once(keeper, "close")]);
  if (outcome !== "listening") throw new Error(`The background process failed. ${await logTail(logFile)}`);
  if (keeper.connected) keeper.disconnect();
  keeper.unref();
}
