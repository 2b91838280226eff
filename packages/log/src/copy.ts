import { InputError } from "@qualm/core";
import { sql } from "kysely";
import type { Queries, Tables } from "./database/tables.ts";
import { type LogLocation, openDatabase } from "./open.ts";

type Row = Record<string, unknown>;

/**
 * How each table is paged through. Rows that can run to megabytes go a few at a time. The heads follow the events, as
 * they replace what the trigger made of those: a head that is ahead is the evidence of a removed end.
 */
const tables = {
  qualm_events: { key: ["position"], pageSize: 500 },
  qualm_heads: { key: ["stream"], pageSize: 500 },
  qualm_blobs: { key: ["stream", "hash"], pageSize: 8 },
  qualm_snapshots: { key: ["name"], pageSize: 8 },
  qualm_identity: { key: ["id"], pageSize: 1 },
} satisfies Record<Exclude<keyof Tables, "qualm_migrations">, { key: string[]; pageSize: number }>;

const dialects = {
  sqlite: {
    beginReading: ["begin"],
    beginWriting: ["begin immediate"],
    keepingPositions: "",
    commit: ["commit", "pragma wal_checkpoint(truncate)"],
  },
  postgres: {
    beginReading: ["begin isolation level repeatable read read only"],
    beginWriting: ["begin", "lock table qualm_events in exclusive mode"],
    keepingPositions: "overriding system value",
    commit: [
      "select setval(pg_get_serial_sequence('qualm_events', 'position'), max(position)) from qualm_events",
      "analyze qualm_events",
      "commit",
    ],
  },
};

/**
 * Copies a log as it stands at one moment, with its positions and its identity, and holds up no append meanwhile. The
 * target gets all of it or nothing, and is refused if it has any event.
 */
export function copyLog(from: LogLocation, to: LogLocation): Promise<void> {
  const { beginWriting, keepingPositions, commit } = dialectOf(to);
  return inTransaction(from, dialectOf(from).beginReading, ["commit"], (source) =>
    inTransaction(to, beginWriting, commit, async (target) => {
      if (await target.selectFrom("qualm_events").select("position").limit(1).executeTakeFirst()) {
        throw new InputError("The log that would be written to has events, and is never overwritten.");
      }
      for (const [name, paging] of Object.entries(tables)) {
        await sql`delete from ${sql.table(name)}`.execute(target);
        for await (const rows of pagesOf(source, name, paging)) {
          const columns = Object.keys(rows[0] ?? {});
          const values = rows.map((row) => sql`(${sql.join(columns.map((column) => row[column]))})`);
          await sql`insert into ${sql.table(name)} (${sql.join(columns.map(sql.ref))}) ${sql.raw(keepingPositions)}
            values ${sql.join(values)}`.execute(target);
        }
      }
    }),
  );
}

function dialectOf(location: LogLocation): (typeof dialects)["sqlite"] {
  return "url" in location ? dialects.postgres : dialects.sqlite;
}

async function* pagesOf(
  source: Queries,
  table: string,
  { key, pageSize }: (typeof tables)["qualm_events"],
): AsyncGenerator<Row[]> {
  const order = sql.join(key.map(sql.ref));
  for (let rest = sql``; ;) {
    const page = sql<Row>`select * from ${sql.table(table)} ${rest} order by ${order} limit ${sql.lit(pageSize)}`;
    const { rows } = await page.execute(source);
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    rest = sql`where (${order}) > (${sql.join(key.map((column) => last[column]))})`;
  }
}

async function inTransaction(
  location: LogLocation,
  begin: string[],
  commit: string[],
  work: (queries: Queries) => Promise<void>,
): Promise<void> {
  const { queries } = await openDatabase(location);
  try {
    await queries.connection().execute(async (connection) => {
      const run = (statement: string): Promise<unknown> => sql.raw(statement).execute(connection);
      try {
        for (const statement of begin) await run(statement);
        await work(connection);
        for (const statement of commit) await run(statement);
      } catch (error) {
        // The database may have rolled back by itself, or be gone.
        await run("rollback").catch(() => {});
        throw error;
      }
    });
  } finally {
    await queries.destroy();
  }
}
