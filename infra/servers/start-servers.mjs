import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { claimEndpoint } from "./endpoints.mjs";
import { nats } from "./nats.mjs";
import { postgres } from "./postgres.mjs";
import { Server } from "./server.mjs";
import { temporal } from "./temporal.mjs";

/** @import { ServerName, Servers, ServersEnv } from "../servers.d.mts" */

const RECIPES = { postgres, nats, temporal };
export const SERVER_NAMES = /** @type {ServerName[]} */ (Object.keys(RECIPES));

/**
 * @param {{ directory: string, only?: readonly ServerName[] }} options
 * @returns {Promise<Servers>}
 */
export async function startServers({ directory, only = SERVER_NAMES }) {
  for (const name of only) requireAmong(SERVER_NAMES, name);
  await mkdir(directory, { recursive: true, mode: 0o700 });
  /** @type {Record<string, string>} */
  const env = {};
  /** @type {Map<ServerName, Server>} */
  const servers = new Map();
  for (const name of new Set(only)) {
    const endpoint = await claimEndpoint(directory, name);
    env[RECIPES[name].variable] = RECIPES[name].address(endpoint);
    servers.set(name, new Server(RECIPES[name], join(resolve(directory), name), endpoint));
  }

  /**
   * Reports every failure, so that one attempt names all that is missing.
   * @param {"start" | "stop" | "crash"} change
   * @returns {(name?: ServerName) => Promise<void>}
   */
  const apply = (change) => async (name) => {
    if (name !== undefined) requireAmong(only, name);
    const chosen = [...servers].filter(([each]) => name === undefined || each === name);
    const results = await Promise.allSettled(chosen.map(([, server]) => server[change]()));
    const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
    if (errors.length > 0) throw new AggregateError(errors, errors.map((error) => error.message).join("\n"));
  };

  const started = {
    env: /** @type {ServersEnv} */ (env),
    start: apply("start"),
    stop: apply("stop"),
    crash: apply("crash"),
    running: () => [...servers].filter(([, server]) => server.running).map(([name]) => name),
  };
  try {
    await started.start();
  } catch (error) {
    await started.stop();
    throw error;
  }
  return started;
}

/**
 * @param {readonly string[]} names
 * @param {string} name
 * @returns {void}
 */
function requireAmong(names, name) {
  if (!names.includes(name)) throw new Error(`No server is called ${JSON.stringify(name)}. Use ${names.join(", ")}.`);
}
