import {
  type EventType,
  eventSchemas,
  type Json,
  type JsonObject,
  type NewEvent,
  schemaVersionOf,
  type TimedEvent,
  upgrade,
} from "@qualm/core";
import { type Blobs, packBody, unpackBody } from "./body.ts";
import { chainHash, emptyHead, type Head } from "./chain.ts";
import type { Database, EventRow, Queries } from "./database/tables.ts";
import { cutSecrets, mayNeedCutting, restoreSecrets } from "./sealing.ts";
import { ConflictError, SharedCommits } from "./shared-commits.ts";
import { Snapshots } from "./snapshots.ts";
import type { Vault } from "./vault.ts";

/** An event as the log gives it out: with its secrets redacted, until `reveal` is asked for them. */
export type LoggedEvent<Type extends EventType = EventType> = TimedEvent<Type> &
  Pick<EventRow, "stream" | "version" | "sealed" | "hash"> & { position: number };

type StoredRow = EventRow & { position: number };

const pageSize = 500;
const mostAppendAttempts = 1000;

export class EventLog {
  readonly snapshots: Snapshots;
  /** Also for a snapshot that holds secrets. */
  readonly vault: Vault;
  readonly #queries: Queries;
  readonly #commits: SharedCommits;
  readonly #knownSecrets: readonly string[];

  constructor(database: Database, vault: Vault, knownSecrets: readonly string[]) {
    this.#queries = database.queries;
    this.#commits = new SharedCommits(database);
    this.vault = vault;
    this.#knownSecrets = knownSecrets;
    this.snapshots = new Snapshots(database.queries);
  }

  /**
   * Appends all of the events durably, or none. Throws `ConflictError` unless `head` is still the stream's last event.
   * `secrets` are values to encrypt wherever they stand, besides those that are recognised by their shape.
   */
  async append(
    stream: string,
    head: Head,
    events: readonly TimedEvent[],
    secrets: readonly string[] = [],
  ): Promise<Head> {
    const known = [...this.#knownSecrets, ...secrets];
    const blobs: Blobs = new Map();
    let { version, hash } = head;
    const rows = events.map(({ type, data, at }): EventRow => {
      eventSchemas[type].parse(data);
      const row = {
        stream,
        version: ++version,
        type,
        schema: schemaVersionOf(type),
        at,
        ...this.#pack(data as Json, known, blobs),
      };
      hash = chainHash(hash, row);
      return { ...row, hash };
    });
    for (const [address, value] of blobs) {
      await this.#queries
        .insertInto("qualm_blobs")
        .values({ hash: address, value })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    await this.#commits.write(rows);
    return { version, hash };
  }

  /** Appends an event that holds whatever came before it. */
  async appendAtEnd(stream: string, event: NewEvent): Promise<Head> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.append(stream, await this.head(stream), [{ ...event, at: Date.now() }]);
      } catch (error) {
        if (!(error instanceof ConflictError) || attempt === mostAppendAttempts) throw error;
      }
    }
  }

  async head(stream: string): Promise<Head> {
    return (await this.#newestIn(stream).select(["version", "hash"]).executeTakeFirst()) ?? emptyHead;
  }

  async first(stream: string): Promise<LoggedEvent | undefined> {
    const query = this.#queries.selectFrom("qualm_events").selectAll().where("stream", "=", stream);
    const row = await query.where("version", "=", 1).executeTakeFirst();
    return row && this.#toEvent(row);
  }

  async last(stream: string): Promise<LoggedEvent | undefined> {
    const row = await this.#newestIn(stream).selectAll().executeTakeFirst();
    return row && this.#toEvent(row);
  }

  /** A stream's events after a version, in order. */
  async *read(stream: string, afterVersion = 0): AsyncGenerator<LoggedEvent> {
    for await (const row of this.rows({ stream, after: afterVersion })) yield this.#toEvent(row);
  }

  /** The events of some types after a position, in commit order. No event can later appear before one of them. */
  async *after(position: number, types: readonly EventType[]): AsyncGenerator<LoggedEvent> {
    for await (const row of this.rows({ types, after: position })) yield this.#toEvent(row);
  }

  /** The events of one type, newest first. */
  async *newest<Type extends EventType>(type: Type): AsyncGenerator<LoggedEvent<Type>> {
    for (let before = Number.MAX_SAFE_INTEGER; before > 0; ) {
      const page = await this.#queries
        .selectFrom("qualm_events")
        .selectAll()
        .where("type", "=", type)
        .where("position", "<", before)
        .orderBy("position", "desc")
        .limit(pageSize)
        .execute();
      for (const row of page) yield (await this.#toEvent(row)) as LoggedEvent<Type>;
      before = page[pageSize - 1]?.position ?? 0;
    }
  }

  /** Stored rows, a page at a time. `after` is a version if a stream is named, and otherwise a position. */
  async *rows(filter: { stream?: string; types?: readonly EventType[]; after?: number }): AsyncGenerator<StoredRow> {
    const order = filter.stream === undefined ? "position" : "version";
    let query = this.#queries.selectFrom("qualm_events").selectAll().orderBy(order).limit(pageSize);
    if (filter.stream !== undefined) query = query.where("stream", "=", filter.stream);
    if (filter.types) query = query.where("type", "in", filter.types);
    for (let cursor: number | undefined = filter.after ?? 0; cursor !== undefined; ) {
      const page: StoredRow[] = await query.where(order, ">", cursor).execute();
      yield* page;
      cursor = page[pageSize - 1]?.[order];
    }
  }

  /** How long each stream is, leaving out those whose last event has the type `unlessEndingIn`. */
  async streamLengths(unlessEndingIn?: EventType): Promise<Map<string, number>> {
    const query = this.#queries.selectFrom("qualm_heads").select(["stream", "version"]).orderBy("stream");
    const heads = await (unlessEndingIn ? query.where("type", "!=", unlessEndingIn) : query).execute();
    return new Map(heads.map(({ stream, version }) => [stream, version]));
  }

  /** Tells this log from any other. */
  async id(): Promise<string> {
    return (await this.#queries.selectFrom("qualm_identity").select("id").executeTakeFirstOrThrow()).id;
  }

  async lastPosition(): Promise<number> {
    const query = this.#queries.selectFrom("qualm_events").select("position").orderBy("position", "desc").limit(1);
    return (await query.executeTakeFirst())?.position ?? 0;
  }

  /** A row's data as it was written, less its secrets. */
  dataOf(row: Pick<EventRow, "body">): Promise<Json> {
    return unpackBody(row.body, async (address) => {
      const blob = await this.#queries
        .selectFrom("qualm_blobs")
        .select("value")
        .where("hash", "=", address)
        .executeTakeFirst();
      if (!blob) throw new Error(`The blob ${address} is missing from the log.`);
      return blob.value;
    });
  }

  /** The event with its secrets, for resuming and undoing. Never for showing. */
  reveal<Event extends LoggedEvent>(event: Event): Event {
    if (event.sealed === null) return event;
    return { ...event, data: restoreSecrets(event.data as Json, JSON.parse(this.vault.open(event.sealed))) };
  }

  /** A value as it would be shown had it come from the log. */
  redacted<Value>(value: Value, secrets: readonly string[] = []): Value {
    return cutSecrets(value as Json, [...this.#knownSecrets, ...secrets]).shown as Value;
  }

  close(): Promise<void> {
    return this.#queries.destroy();
  }

  #newestIn(stream: string) {
    return this.#queries.selectFrom("qualm_events").where("stream", "=", stream).orderBy("version", "desc").limit(1);
  }

  #pack(data: Json, known: readonly string[], blobs: Blobs): Pick<EventRow, "body" | "sealed"> {
    const whole = JSON.stringify(data);
    if (!mayNeedCutting(whole, known)) return { body: packBody(data, blobs, whole), sealed: null };
    const { shown, cuts } = cutSecrets(data, known);
    return { body: packBody(shown, blobs), sealed: cuts.length > 0 ? this.vault.seal(JSON.stringify(cuts)) : null };
  }

  async #toEvent(row: StoredRow): Promise<LoggedEvent> {
    const { position, stream, version, type, schema, at, sealed, hash } = row;
    const data = upgrade(type, schema, (await this.dataOf(row)) as JsonObject);
    return { position, stream, version, type, at, data, sealed, hash } as LoggedEvent;
  }
}
