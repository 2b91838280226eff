import type { CompiledQuery, Generated, Kysely } from "kysely";

/** An event as it is stored. `body` is the very text that was hashed. */
export interface EventRow {
  stream: string;
  /** Counts from 1 within the stream. */
  version: number;
  type: string;
  /** The version of the type's schema. */
  schema: number;
  at: number;
  body: string;
  /** The secrets that were cut out of the body, encrypted. */
  sealed: string | null;
  /** Set once a payload is erased: the digest that the event had before, which the hash covers. */
  erased?: string | null;
  hash: string;
}

export type StoredRow = EventRow & { position: number };

export interface Tables {
  /** `position` follows commit order across all streams, so a cursor on it can't skip. */
  qualm_events: EventRow & { position: Generated<number> };
  /** Each stream's last event, kept by a trigger. */
  qualm_heads: { stream: string; version: number; type: string };
  /** Long texts. No two streams share one, so erasing in one stream leaves no copy and breaks no other. */
  qualm_blobs: { stream: string; hash: string; value: string };
  /** What a reader had made of the log at `position`. Any row can be deleted. */
  qualm_snapshots: { name: string; position: number; state: string };
  /** One row, drawn when the log is created. */
  qualm_identity: { id: string };
  qualm_migrations: { version: number };
}

export type Queries = Kysely<Tables>;

/** What differs between SQLite and Postgres. */
export interface Database {
  queries: Queries;
  /** It works in a process of its own, so this one can do something else during a commit. */
  isServer: boolean;
  /** Runs a statement that recurs, without planning it each time. Left out, the dialect sees to that itself. */
  runPrepared?(name: string, query: CompiledQuery): Promise<unknown>;
  /** The statements of each migration, oldest first. Released ones never change. */
  migrations: string[][];
  /** Begins a transaction that no other process's migration can overlap. */
  beginMigration: string[];
  /** Has the database let go of the bytes of rows that were changed or deleted. */
  scrub: string;
  isUniqueViolation(error: unknown): boolean;
}
