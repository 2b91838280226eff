import { randomBytes, randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";

/** @import { Endpoint } from "./recipe.d.mts" */

// Below the range that kernels give to outgoing connections, so that none takes the port of a stopped server.
const LOWEST_PORT = 20_000;
const PORT_LIMIT = 32_000;
const PORT_ATTEMPTS = 100;

/**
 * A server's port and password. They are kept in the directory, so that its address survives a restart unless
 * something else has taken the port meanwhile.
 * @param {string} directory
 * @param {string} name
 * @returns {Promise<Endpoint>}
 */
export async function claimEndpoint(directory, name) {
  const file = join(directory, `${name}.json`);
  const kept = await readKept(file);
  const endpoint = { port: await freePort(kept.port), password: kept.password ?? randomBytes(24).toString("hex") };
  await writeFile(`${file}.draft`, JSON.stringify(endpoint), { mode: 0o600, flush: true });
  await rename(`${file}.draft`, file);
  return endpoint;
}

/**
 * @param {string} file
 * @returns {Promise<Partial<Endpoint>>}
 */
async function readKept(file) {
  try {
    return existsSync(file) ? JSON.parse(await readFile(file, "utf8")) : {};
  } catch (cause) {
    throw new Error(`Can't read the port and password from ${file}.`, { cause });
  }
}

/**
 * @param {number | undefined} preferred
 * @returns {Promise<number>}
 */
async function freePort(preferred) {
  if (preferred && (await isFree(preferred))) return preferred;
  for (let attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
    const port = randomInt(LOWEST_PORT, PORT_LIMIT);
    if (await isFree(port)) return port;
  }
  throw new Error(`Found no free loopback port between ${LOWEST_PORT} and ${PORT_LIMIT}.`);
}

/**
 * @param {number} port
 * @returns {Promise<boolean>}
 */
function isFree(port) {
  return new Promise((resolve) => {
    const listener = createServer().once("error", () => resolve(false));
    listener.listen(port, "127.0.0.1", () => listener.close(() => resolve(true)));
  });
}
