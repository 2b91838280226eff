import { randomUUID } from "node:crypto";
import {
  type EventType,
  type Json,
  type JsonObject,
  type NewEvent,
  type TimedEvent,
  timedNow,
  upgrade,
} from "@qualm/core";
import { type Blobs, type Body, hasBlobs, packBody } from "./body.ts";
import { chainRows, emptyHead, type Head } from "./chain.ts";
import type { Database, EventRow, Queries, StoredRow } from "./database/tables.ts";
import { cutSecrets, mayNeedCutting, restoreSecrets } from "./sealing.ts";
import { ConflictError, SharedCommits } from "./shared-commits.ts";
import { Snapshots } from "./snapshots.ts";
import { type RowFilter, Store } from "./store.ts";
import type { Vault } from "./vault.ts";

/** An event as the log gives it out: with its secrets redacted, until `reveal` is asked for them. */
export type LoggedEvent<Type extends EventType = EventType> = TimedEvent<Type> &
  Pick<StoredRow, "position" | "stream" | "version" | "sealed" | "hash"> & { isErased?: true };

const mostAppendAttempts = 1000;

export class EventLog {
  readonly store: Store;
  readonly snapshots: Snapshots;
  readonly #queries: Queries;
  readonly #commits: SharedCommits;
  readonly #vault: Vault | undefined;
  readonly #knownSecrets: readonly string[];
  readonly #quietStretches = new Map<string, { after: number; through: number }>();
  #lastAppendAtEnd: Promise<unknown> = Promise.resolve();

  constructor(database: Database, vault: Vault | undefined, knownSecrets: readonly string[]) {
    this.#queries = database.queries;
    this.#commits = new SharedCommits(database);
    this.#vault = vault;
    this.#knownSecrets = knownSecrets;
    this.store = new Store(database);
    this.snapshots = new Snapshots(database.queries);
  }

  /** A log that was opened from an export has no key. */
  get hasKey(): boolean {
    return this.#vault !== undefined;
  }

  get vault(): Vault {
    if (!this.#vault) throw new Error("This log was opened without its key.");
    return this.#vault;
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
    const rows = chainRows(stream, head, events, (data) => this.#pack(data, known, blobs));
    if (blobs.size > 0) await this.store.keepBlobs(stream, blobs);
    await this.#commits.write(rows);
    const { version, hash } = rows.at(-1) ?? head;
    return { version, hash };
  }

  /** Appends an event that holds whatever came before it. */
  appendAtEnd(stream: string, event: NewEvent): Promise<Head> {
    // Callers in one process take turns, as n of them racing for one head would cost n² attempts.
    const append = (): Promise<Head> => this.#appendAfterAny(stream, event);
    const appended = this.#lastAppendAtEnd.then(append, append);
    this.#lastAppendAtEnd = appended;
    return appended;
  }

  async #appendAfterAny(stream: string, event: NewEvent): Promise<Head> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.append(stream, await this.head(stream), [timedNow(event)]);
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

  /** The last event of each of the streams that end in one of this type, by stream. */
  async endings<Type extends EventType>(
    streams: readonly string[],
    type: Type,
  ): Promise<Map<string, LoggedEvent<Type>>> {
    const rows = await this.#queries
      .selectFrom("qualm_heads as head")
      .innerJoin("qualm_events as event", (on) =>
        on.onRef("event.stream", "=", "head.stream").onRef("event.version", "=", "head.version"),
      )
      .selectAll("event")
      .where("head.stream", "in", streams)
      .where("head.type", "=", type)
      .execute();
    const events = (await Promise.all(rows.map((row) => this.#toEvent(row)))) as LoggedEvent<Type>[];
    return new Map(events.map((event) => [event.stream, event]));
  }

  /** The events that match, a page at a time. */
  async *pages<Type extends EventType>(
    filter: RowFilter & { types?: readonly Type[] },
  ): AsyncGenerator<LoggedEvent<Type>[]> {
    for await (const rows of this.store.pages(filter)) {
      let page: LoggedEvent[] = [];
      for (const row of rows) {
        // Waiting for each event would cost more than parsing it.
        if (!hasBlobs(row.body)) page.push(eventOf(row, JSON.parse(row.body)));
        else {
          // A long text can run to megabytes, so a page holds few of them.
          yield [...page, await this.#toEvent(row)] as LoggedEvent<Type>[];
          page = [];
        }
      }
      yield page as LoggedEvent<Type>[];
    }
  }

  async *events<Type extends EventType>(
    filter: RowFilter & { types?: readonly Type[] },
  ): AsyncGenerator<LoggedEvent<Type>> {
    for await (const page of this.pages(filter)) yield* page;
  }

  /** A stream's events after a version, in order. */
  read(stream: string, afterVersion = 0): AsyncGenerator<LoggedEvent> {
    return this.events({ stream, after: afterVersion });
  }

  /** The events of some types after a position, in commit order. No event can later appear before one of them. */
  async *after(position: number, types: readonly EventType[]): AsyncGenerator<LoggedEvent> {
    // A cursor rests on the last event of its types. Without a note of the quiet stretch that follows, each poll would
    // search all of that again.
    const key = types.join();
    const quiet = this.#quietStretches.get(key);
    const start = quiet && quiet.after <= position ? Math.max(position, quiet.through) : position;
    const through = await this.lastPosition();
    if (through <= start) return;
    let last = quiet && start === quiet.through ? quiet.after : position;
    for await (const page of this.pages({ types, after: start, before: through + 1 })) {
      yield* page;
      last = page.at(-1)?.position ?? last;
    }
    this.#quietStretches.set(key, { after: last, through });
  }

  /** The events of one type, newest first. */
  newest<Type extends EventType>(type: Type): AsyncGenerator<LoggedEvent<Type>> {
    return this.events({ types: [type], newestFirst: true });
  }

  /** How long each stream is, leaving out those whose last event has the type `unlessEndingIn`. */
  async streamLengths(unlessEndingIn?: EventType): Promise<Map<string, number>> {
    const query = this.#queries.selectFrom("qualm_heads").select(["stream", "version"]).orderBy("stream");
    const heads = await (unlessEndingIn ? query.where("type", "!=", unlessEndingIn) : query).execute();
    return new Map(heads.map(({ stream, version }) => [stream, version]));
  }

  /** A run's stream, if it exists, and those of all the runs below it, whose ids begin with its own and a dot. */
  async family(stream: string): Promise<string[]> {
    const query = this.#queries.selectFrom("qualm_heads").select("stream").orderBy("stream");
    const near = await query.where("stream", ">=", stream).where("stream", "<", `${stream}/`).execute();
    return near.map((head) => head.stream).filter((name) => name === stream || name.startsWith(`${stream}.`));
  }

  /** Tells this log from any other. */
  async id(): Promise<string> {
    return (await this.#queries.selectFrom("qualm_identity").select("id").executeTakeFirstOrThrow()).id;
  }

  /** Of any event, or of any of one type. 0 if there is none. */
  async lastPosition(type?: EventType): Promise<number> {
    const query = this.#queries.selectFrom("qualm_events").select("position").orderBy("position", "desc").limit(1);
    return (await (type ? query.where("type", "=", type) : query).executeTakeFirst())?.position ?? 0;
  }

  /** The event with its secrets, for resuming and undoing. Never for showing. Without the key, it stays as it is. */
  reveal<Event extends LoggedEvent>(event: Event): Event {
    if (event.sealed === null || !this.#vault) return event;
    return { ...event, data: restoreSecrets(event.data as Json, this.#vault.openCuts(event.sealed)) };
  }

  /** What was cut out of the event, to redact in whatever is derived from its revealed form. */
  secretsOf({ sealed }: LoggedEvent): string[] {
    const cuts = sealed === null ? [] : (this.#vault?.openCuts(sealed) ?? []);
    return cuts.flatMap(([, secrets]) => secrets.map(([, secret]) => secret));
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
    if (!mayNeedCutting(whole, known)) return { body: packBody(randomUUID(), data, blobs, whole), sealed: null };
    const { shown, cuts } = cutSecrets(data, known);
    return { body: packBody(randomUUID(), shown, blobs), sealed: this.vault.sealCuts(cuts) };
  }

  async #toEvent(row: StoredRow): Promise<LoggedEvent> {
    return eventOf(row, await this.store.bodyOf(row));
  }
}

function eventOf(row: StoredRow, body: Body): LoggedEvent {
  const { position, stream, version, type, schema, at, sealed, hash } = row;
  const data = upgrade(type, schema, body.data as JsonObject);
  const event = { position, stream, version, type, at, data, sealed, hash } as LoggedEvent;
  return row.erased ? { ...event, isErased: true } : event;
}
