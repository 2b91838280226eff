import { BoundedMap } from "@qualm/core";
import type { CompiledQuery } from "kysely";
import type { Database, EventRow } from "./database/tables.ts";

/** Someone else has appended to the stream since its head was read. Nothing was written. */
export class ConflictError extends Error {
  override readonly name = "ConflictError";
}

/** Keeps a statement well below both databases' limits on parameters. */
const mostRowsInCommit = 2000;

/** Each size of insert stays prepared on each connection, and the memory for that grows with the square of this. */
const mostRowsPrepared = 128;
/** The slower a sync, the more rows must share it. */
const rowsPerSyncMs = 32;
const fewestRowsInFullCommit = 48;
const fewestAppendsToOverlap = 8;
const mostInsertsKept = 200;
const blankRow: EventRow = { stream: "", version: 0, type: "", schema: 0, at: 0, body: "", sealed: null, hash: "" };
const columns = Object.keys(blankRow) as (keyof EventRow)[];

interface Append {
  rows: EventRow[];
  resolve(): void;
  reject(error: unknown): void;
}

/** Writes the appends that are waiting as one statement, so that concurrent runs share one sync to disk. */
export class SharedCommits {
  readonly #database: Database;
  readonly #waiting: Append[] = [];
  readonly #inserts = new BoundedMap<CompiledQuery>(mostInsertsKept);
  #isWriting = false;
  /** The quickest commit so far, which is about what a sync and a round trip cost. */
  #syncMs = Number.POSITIVE_INFINITY;

  constructor(database: Database) {
    this.#database = database;
  }

  write(rows: EventRow[]): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ rows, resolve, reject });
      this.#schedule();
    });
  }

  // Waiting for the end of this turn of the event loop lets the runs that the last commit woke join the next one.
  #schedule(): void {
    if (this.#isWriting || this.#waiting.length === 0) return;
    this.#isWriting = true;
    setImmediate(async () => {
      do await this.#commit(this.#takeBatch());
      while (this.#isNextDue);
      this.#isWriting = false;
      this.#schedule();
    });
  }

  /** Enough is waiting that a server should get on with it, while this process serves those whose commit is done. */
  get #isNextDue(): boolean {
    return this.#database.isServer && this.#waiting.length >= fewestAppendsToOverlap;
  }

  #takeBatch(): Append[] {
    // With all runs in one commit, the server and this process would only ever work in turns.
    const worthOneSync = Math.max(fewestRowsInFullCommit, this.#syncMs * rowsPerSyncMs);
    const mostRows = this.#database.isServer ? Math.min(worthOneSync, mostRowsInCommit) : mostRowsInCommit;
    let rowCount = 0;
    const firstLeft = this.#waiting.findIndex(({ rows }, index) => {
      rowCount += rows.length;
      return index > 0 && rowCount > mostRows;
    });
    return this.#waiting.splice(0, firstLeft < 0 ? this.#waiting.length : firstLeft);
  }

  // The statement depends only on the number of rows, and building it costs more than hashing them.
  #insertOf(rows: EventRow[]): CompiledQuery {
    let insert = this.#inserts.get(`${rows.length}`);
    if (!insert) {
      insert = this.#database.queries
        .insertInto("qualm_events")
        .values(rows.map(() => blankRow))
        .compile();
      this.#inserts.set(`${rows.length}`, insert);
    }
    const parameters: unknown[] = [];
    for (const row of rows) for (const column of columns) parameters.push(row[column]);
    return { ...insert, parameters };
  }

  async #commit(batch: Append[]): Promise<void> {
    const rows = batch.flatMap((append) => append.rows);
    try {
      const { queries, runPrepared } = this.#database;
      const insert = this.#insertOf(rows);
      const isPrepared = runPrepared && rows.length <= mostRowsPrepared;
      const startedAt = performance.now();
      await (isPrepared ? runPrepared(`append ${rows.length}`, insert) : queries.executeQuery(insert));
      this.#syncMs = Math.min(this.#syncMs, performance.now() - startedAt);
      const acknowledge = (): void => {
        for (const append of batch) append.resolve();
      };
      if (this.#isNextDue) setImmediate(acknowledge);
      else acknowledge();
    } catch (error) {
      if (!this.#database.isUniqueViolation(error)) {
        for (const append of batch) append.reject(error);
      } else if (batch.length === 1) {
        batch[0]?.reject(new ConflictError(`${rows[0]?.stream} already has a version ${rows[0]?.version}.`));
      } else {
        // One stale append must not fail those that shared its commit.
        await this.#commit(batch.slice(0, batch.length >> 1));
        await this.#commit(batch.slice(batch.length >> 1));
      }
    }
  }
}
