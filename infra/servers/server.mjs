import { mkdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { logFrom, logTail } from "./log-file.mjs";
import { requireProgram } from "./programs.mjs";
import { tether } from "./tether.mjs";

/** @import { Endpoint, Recipe } from "./recipe.d.mts" */

const START_LIMIT_MS = 90_000;
const STOP_LIMIT_MS = 10_000;
const POLL_MS = 25;

/** One server's process. Calls take turns, and asking for the state it is already in does nothing. */
export class Server {
  #recipe;
  #folder;
  #endpoint;
  #logFile;
  /** @type {import("./tether.mjs").Tethered | undefined} */
  #process;
  #turn = Promise.resolve();

  /**
   * @param {Recipe} recipe
   * @param {string} folder
   * @param {Endpoint} endpoint
   */
  constructor(recipe, folder, endpoint) {
    this.#recipe = recipe;
    this.#folder = folder;
    this.#endpoint = endpoint;
    this.#logFile = `${folder}.log`;
  }

  /** @returns {boolean} */
  get running() {
    return this.#process?.alive() ?? false;
  }

  /** @returns {Promise<void>} */
  start() {
    return this.#inTurn(() => this.#launch());
  }

  /** @returns {Promise<void>} */
  stop() {
    return this.#inTurn(() => this.#end(this.#recipe.stopSignal));
  }

  /** @returns {Promise<void>} */
  crash() {
    return this.#inTurn(() => this.#end(this.#recipe.crashSignal));
  }

  /**
   * @param {() => Promise<void>} change
   * @returns {Promise<void>}
   */
  #inTurn(change) {
    this.#turn = this.#turn.then(change, change);
    return this.#turn;
  }

  /** @returns {Promise<void>} */
  async #launch() {
    if (this.running) return;
    const { program, prepare, readyLine, crashSignal } = this.#recipe;
    const { file, env } = await requireProgram(program);
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    // The C locale keeps the ready line in English.
    const base = { file, cwd: this.#folder, env: { ...env, HOME: this.#folder, LC_ALL: "C" } };
    this.#process = tether(await prepare(base, this.#endpoint, this.#logFile), this.#logFile, crashSignal);

    const deadline = performance.now() + START_LIMIT_MS;
    while (this.running && performance.now() < deadline) {
      if (readyLine.test(await logFrom(this.#logFile, this.#process.logStart))) return;
      await sleep(POLL_MS);
    }
    const problem = this.running ? `was not ready after ${START_LIMIT_MS / 1000} s` : "exited while starting";
    await this.#end(crashSignal);
    throw new Error(`${program.command} ${problem}. ${await logTail(this.#logFile)}`);
  }

  /**
   * @param {string} signal
   * @returns {Promise<void>}
   */
  async #end(signal) {
    if (!this.#process) return;
    this.#process.signal(signal);
    const timer = setTimeout(this.#process.cut, STOP_LIMIT_MS);
    await this.#process.exited.finally(() => clearTimeout(timer));
  }
}
