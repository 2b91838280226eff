import type { Json } from "@qualm/core";
import type { Queries } from "./database/tables.ts";

/** What a reader had made of the log up to a position. It only saves time: without it, the reader starts from 0. */
export interface Snapshot {
  position: number;
  state: Json;
}

export class Snapshots {
  readonly #queries: Queries;

  constructor(queries: Queries) {
    this.#queries = queries;
  }

  async load(name: string): Promise<Snapshot | undefined> {
    const row = await this.#queries
      .selectFrom("qualm_snapshots")
      .selectAll()
      .where("name", "=", name)
      .executeTakeFirst();
    return row && { position: row.position, state: JSON.parse(row.state) };
  }

  /** Drops all that has been folded. What tells of work outside the log stays: a bare cursor, or a name under `outside/`. */
  async clear(): Promise<void> {
    await this.#queries
      .deleteFrom("qualm_snapshots")
      .where("state", "!=", "null")
      .where("name", "not like", "outside/%")
      .execute();
  }

  /** Keeps the stored snapshot instead if that is the later one. */
  async save(name: string, { position, state }: Snapshot): Promise<void> {
    const values = { position, state: JSON.stringify(state) };
    await this.#queries
      .insertInto("qualm_snapshots")
      .values({ name, ...values })
      .onConflict((conflict) =>
        conflict.column("name").doUpdateSet(values).where("qualm_snapshots.position", "<", position),
      )
      .execute();
  }
}
