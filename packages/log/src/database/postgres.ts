import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { commonTables } from "./common-tables.ts";
import type { Database } from "./tables.ts";

const migrations = [
  [
    ...commonTables("bigint generated always as identity primary key", 'text collate "C"'),
    // Positions are drawn under a lock that is held until commit, so their order is commit order. An append is one
    // statement outside any transaction, so a frozen client can't be left holding the lock.
    `create function qualm_order_commits() returns trigger language plpgsql as $$ begin
      perform pg_advisory_xact_lock(tg_relid::integer, 0);
      return null;
    end $$`,
    `create trigger qualm_order_commits before insert on qualm_events
      for each statement execute function qualm_order_commits()`,
    `create function qualm_track_heads() returns trigger language plpgsql as $$ begin
      insert into qualm_heads select distinct on (stream) stream, version, type from added order by stream, version desc
      on conflict (stream) do update set version = excluded.version, type = excluded.type;
      return null;
    end $$`,
    `create trigger qualm_track_heads after insert on qualm_events referencing new table as added
      for each statement execute function qualm_track_heads()`,
  ],
];

export function createPool(url: string, size: number): pg.Pool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    max: size,
    connectionTimeoutMillis: 10_000,
    // Without probes this soon, a server that vanished without closing its connections would be waited for for hours.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types,
  });
  // A connection that breaks fails its next query. Unheard, the event would end the process instead.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  return pool;
}

export function openPostgres(url: string): Database {
  const pool = createPool(url, 8);
  return {
    queries: new Kysely({ dialect: new PostgresDialect({ pool }) }),
    runPrepared: (name, { sql, parameters }) => pool.query({ name, text: sql, values: parameters as unknown[] }),
    isServer: true,
    migrations,
    beginMigration: ["begin", "select pg_advisory_xact_lock(hashtext('qualm_migrations'))"],
    scrub: "vacuum qualm_events, qualm_blobs, qualm_snapshots",
    isUniqueViolation: (error) => error instanceof pg.DatabaseError && error.code === "23505",
  };
}
