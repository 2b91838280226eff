import { type ChildProcess, spawn } from "node:child_process";
import type { Size } from "../limits.ts";

export type Value = string | number | bigint | Buffer | null;

export type Request =
  /** With `isLenient`, a double-quoted word that names no column is a string. */
  | { open: string; folder: string; isLenient: boolean }
  | { close: true }
  /** Runs the statement once for each set of bindings. Rows past `limit` are counted and not kept. */
  | { text: string; batch: Value[][]; limit?: Size }
  | { columnsOf: string };

export interface Reply {
  columns: string[];
  rows: Value[][];
  count: number;
  error?: string;
}

/** SQLite's own answer to a statement. */
export class SqliteRefusal extends Error {}

// The driver is synchronous and can't be interrupted. In a process of its own, a slow query or a locked file stalls no
// other run, and cancelling is a kill. The watchdog ends it when its parent dies.
const program = `
const { DatabaseSync } = require("node:sqlite");
new (require("node:worker_threads").Worker)(
  "setInterval(() => process.ppid === " + process.ppid + " || process.kill(process.pid, 'SIGKILL'), 100)", { eval: true }
).unref();
const options = { timeout: 30000, readBigInts: true, returnArrays: true };
const asBuffer = (value) => (value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length) : value);
let database;
function answer({ open, folder, isLenient, close, columnsOf, text, batch, limit = { rows: Infinity, bytes: Infinity } }) {
  const reply = { columns: [], rows: [], count: 0 };
  if (open) {
    process.chdir(folder);
    database = new DatabaseSync(open, { ...options, enableDoubleQuotedStringLiterals: isLenient });
    database.exec("PRAGMA temp_store = MEMORY");
  } else if (close) {
    database.close();
  } else {
    const statement = database.prepare(text ?? columnsOf);
    reply.columns = statement.columns().map(({ name }) => name);
    for (const values of batch ?? []) {
      if (reply.columns.length === 0) reply.count += Number(statement.run(...values).changes);
      else for (const row of statement.iterate(...values)) {
        for (const value of row) limit.bytes -= value?.length ?? 0;
        if (++reply.count <= limit.rows && limit.bytes >= 0) reply.rows.push(row.map(asBuffer));
      }
    }
  }
  return reply;
}
process.on("message", (request) => {
  try { process.send(answer(request)); } catch (error) { process.send({ error: error.message }); }
});`;

/** Starting a process takes longer than most queries, so one is kept between connections. */
let spare: ChildProcess | undefined;

function start(): ChildProcess {
  return spawn(process.execPath, ["--eval", program], {
    env: {},
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
  });
}

/** A process that holds one SQLite connection, and answers one request at a time. */
export class SqliteProcess {
  readonly #child: ChildProcess;
  readonly #signal: AbortSignal | undefined;

  constructor(signal: AbortSignal | undefined) {
    this.#child = spare?.connected ? spare : start();
    spare = undefined;
    this.#signal = signal;
    this.#child.ref();
    this.#child.channel?.ref();
  }

  async ask(request: Request): Promise<Reply> {
    this.#signal?.throwIfAborted();
    return this.#exchange(request);
  }

  #exchange(request: Request): Promise<Reply> {
    const child = this.#child;
    const kill = (): boolean => child.kill("SIGKILL");
    return new Promise<Reply>((resolve, reject) => {
      const fail = (): void => reject(this.#signal?.reason ?? new Error("The SQLite driver stopped unexpectedly."));
      child.once("message", (reply: Reply) =>
        reply.error === undefined ? resolve(reply) : reject(new SqliteRefusal(reply.error)),
      );
      child.once("exit", fail).once("error", fail);
      this.#signal?.addEventListener("abort", kill);
      child.send(request);
    }).finally(() => {
      this.#signal?.removeEventListener("abort", kill);
      for (const event of ["message", "exit", "error"]) child.removeAllListeners(event);
    });
  }

  async release(): Promise<void> {
    const isSound = await this.#exchange({ close: true }).then(
      () => true,
      () => false,
    );
    if (isSound && !spare) {
      spare = this.#child;
      spare.unref();
      spare.channel?.unref();
    } else {
      this.#child.kill("SIGKILL");
    }
  }
}
