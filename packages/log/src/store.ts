import type { EventType } from "@qualm/core";
import { sql } from "kysely";
import { type Blobs, type Body, fillBody } from "./body.ts";
import type { Database, EventRow, Queries, StoredRow } from "./database/tables.ts";

export interface RowFilter {
  /** With a stream, `after` and `before` are versions. Otherwise they are positions. */
  stream?: string;
  streams?: readonly string[];
  version?: number;
  types?: readonly EventType[];
  after?: number;
  before?: number;
  /** Times, both included. */
  since?: number;
  until?: number;
  newestFirst?: boolean;
}

const pageSize = 500;

/** The tables as they are, with no regard to what an event means. */
export class Store {
  readonly #queries: Queries;
  readonly #scrub: string;

  constructor({ queries, scrub }: Database) {
    this.#queries = queries;
    this.#scrub = scrub;
  }

  async *pages(filter: RowFilter): AsyncGenerator<StoredRow[]> {
    const { stream, streams, version, types, since, until, newestFirst } = filter;
    const order = stream === undefined ? "position" : "version";
    let query = this.#queries
      .selectFrom("qualm_events")
      .selectAll()
      .orderBy(order, newestFirst ? "desc" : "asc")
      .limit(pageSize);
    if (stream !== undefined) query = query.where("stream", "=", stream);
    if (streams?.length === 0 || types?.length === 0) return;
    if (streams) query = query.where("stream", "in", streams);
    // An expression keeps the planner from the index on types, where the one on streams is far narrower.
    if (types) query = query.where(streams || stream ? sql<string>`type || ''` : "type", "in", types);
    if (version !== undefined) query = query.where("version", "=", version);
    if (since !== undefined) query = query.where("at", ">=", since);
    if (until !== undefined) query = query.where("at", "<=", until);
    for (let { after = 0, before } = filter; ;) {
      const bounded = before === undefined ? query : query.where(order, "<", before);
      const page: StoredRow[] = await bounded.where(order, ">", after).execute();
      if (page.length > 0) yield page;
      const cursor = page[pageSize - 1]?.[order];
      if (cursor === undefined) return;
      if (newestFirst) before = cursor;
      else after = cursor;
    }
  }

  /** How many events of each type lie in each stretch of `width` positions after `after`. It reads only an index. */
  async histogram(
    types: readonly EventType[],
    { after, before, width }: { after: number; before: number; width: number },
  ): Promise<{ stretch: number; type: EventType; count: number }[]> {
    const { rows } = await sql<{ stretch: number; type: EventType; count: number }>`
      select cast((position - ${sql.lit(after + 1)}) / ${sql.lit(width)} as integer) as stretch, type,
        cast(count(*) as integer) as count
      from qualm_events where type in (${sql.join(types)}) and position > ${after} and position < ${before}
      group by 1, 2`.execute(this.#queries);
    return rows;
  }

  /** A row's body with its long texts in place. */
  async bodyOf({ stream, body: text }: Pick<EventRow, "stream" | "body">): Promise<Body> {
    const body = JSON.parse(text) as Body;
    await fillBody(body, async (address) => {
      const query = this.#queries.selectFrom("qualm_blobs").select("value").where("stream", "=", stream);
      const blob = await query.where("hash", "=", address).executeTakeFirst();
      if (!blob) throw new Error(`The blob ${address} is missing from the log.`);
      return blob.value;
    });
    return body;
  }

  async keepBlobs(stream: string, blobs: Blobs, queries: Queries = this.#queries): Promise<void> {
    for (const [hash, value] of blobs) {
      await queries
        .insertInto("qualm_blobs")
        .values({ stream, hash, value })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  /** Replaces the content of some rows, and their blobs, in one commit with the record of having done so. */
  rewrite(
    stream: string,
    rows: readonly EventRow[],
    blobs: { kept: Blobs; unused: string[] },
    record: EventRow[],
  ): Promise<void> {
    return this.#queries.transaction().execute(async (queries) => {
      for (const hash of blobs.unused) {
        await queries.deleteFrom("qualm_blobs").where("stream", "=", stream).where("hash", "=", hash).execute();
      }
      await this.keepBlobs(stream, blobs.kept, queries);
      for (const { version, body, sealed, erased } of rows) {
        const update = queries.updateTable("qualm_events").set({ body, sealed, erased });
        await update.where("stream", "=", stream).where("version", "=", version).execute();
      }
      // Last, as it holds up every other append until the commit.
      await queries.insertInto("qualm_events").values(record).execute();
    });
  }

  /** Deletes each stream that still has the given length, and returns how many those were. */
  drop(heads: readonly { stream: string; version: number }[]): Promise<number> {
    return this.#queries.transaction().execute(async (queries) => {
      let dropped = 0;
      for (const { stream, version } of heads) {
        const head = queries.deleteFrom("qualm_heads").where("stream", "=", stream).where("version", "=", version);
        if ((await head.executeTakeFirst()).numDeletedRows === 0n) continue;
        await queries.deleteFrom("qualm_events").where("stream", "=", stream).execute();
        await queries.deleteFrom("qualm_blobs").where("stream", "=", stream).execute();
        dropped++;
      }
      return dropped;
    });
  }

  async scrub(): Promise<void> {
    await sql.raw(this.#scrub).execute(this.#queries);
  }

  /** Derives the heads from the events. None is moved back, as one that is ahead shows that events were removed. */
  async rebuildHeads(): Promise<void> {
    await sql`insert into qualm_heads
      select stream, version, type from qualm_events
      where (stream, version) in (select stream, max(version) from qualm_events group by stream)
      on conflict (stream) do update set version = excluded.version, type = excluded.type
      where excluded.version >= qualm_heads.version`.execute(this.#queries);
  }

  async insert(rows: EventRow[]): Promise<void> {
    if (rows.length > 0) await this.#queries.insertInto("qualm_events").values(rows).execute();
  }
}
