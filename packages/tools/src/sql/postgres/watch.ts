import type { Edit, Watcher } from "../database.ts";
import { type Allowance, NotCapturable } from "../limits.ts";
import { qualified, type Table } from "../table.ts";
import type { Connection } from "./connection.ts";
import { columnList } from "./rows.ts";

const countsQuery = `
  SELECT nspname, relname, written FROM (
    SELECT oid, relname, relnamespace,
      pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid) + pg_stat_get_xact_tuples_deleted(oid) AS written
    FROM pg_class WHERE relkind = 'r' AND relpersistence <> 't' AND relnamespace <> 'pg_catalog'::regnamespace
  ) c JOIN pg_namespace n ON n.oid = relnamespace WHERE written > 0`;

/** How many rows this connection has written to each table. */
async function countWrites(connection: Connection): Promise<Map<string, number>> {
  const rows = await connection.select<[string, string, string]>(countsQuery);
  return new Map(rows.map(([schema, name, count]) => [qualified({ schema, name }), Number(count)]));
}

/**
 * Postgres keeps the old version of each row, marked with the transaction that ended it, and a cursor goes on seeing
 * the table as it was when the cursor was declared. So the changes can be read afterwards, with no trigger and no DDL.
 */
async function watch(connection: Connection, tables: Table[], allowance: Allowance): Promise<() => Promise<Edit[]>> {
  const [[own, multixacts, isCounting] = []] = await connection.select(
    "SELECT pg_current_xact_id()::xid, mxid_age('1'), current_setting('track_counts')",
  );
  const counts = await countWrites(connection);
  // A row that someone else has locked too is marked with a multixact, which is then newer than this moment.
  const mayHaveEnded = `xmax = '${own}' OR (NOT xmax = '0' AND mxid_age(xmax) BETWEEN 1 AND (mxid_age('1')::bigint - ${multixacts} + 4294967296) % 4294967296)`;
  for (const [index, table] of tables.entries()) {
    await connection.select(
      `DECLARE qualm_${index} NO SCROLL CURSOR FOR SELECT ctid, ${columnList(table)} FROM ONLY ${qualified(table.id)} t WHERE ${mayHaveEnded}`,
    );
  }
  return async () => {
    const written = new Set(
      [...(await countWrites(connection))].flatMap(([name, count]) => (count === counts.get(name) ? [] : name)),
    );
    const edits: Edit[] = [];
    for (const [index, table] of tables.entries()) {
      const name = qualified(table.id);
      if (!written.delete(name) && isCounting === "on") continue;
      const marked = await connection.selectWithin(allowance, `FETCH ${allowance.left.rows + 1} FROM qualm_${index}`);
      // A lock leaves the same mark, so what is still there was not changed.
      const remaining = await connection.select(
        `SELECT ctid FROM ONLY ${name} WHERE ctid = ANY ($1::tid[])`,
        marked.map(([place]) => place),
      );
      const onlyLocked = new Set<string | null | undefined>(remaining.flat());
      const removed = marked.filter(([place]) => !onlyLocked.has(place)).map((row) => row.slice(1));
      const added = await connection.selectWithin(
        allowance,
        `SELECT ${columnList(table)} FROM ONLY ${name} t WHERE xmin = '${own}' LIMIT ${allowance.left.rows + 1}`,
      );
      edits.push({ table, removed, added });
    }
    if (written.size > 0) throw new NotCapturable(`it also changes ${[...written].join(", ")}`);
    await connection.select("CLOSE ALL");
    return edits;
  };
}

export function postgresWatcher(connection: Connection): Watcher {
  return {
    canWatch: async () => true,
    watch: (tables, allowance) => watch(connection, tables, allowance),
    countChanges: async () => [...(await countWrites(connection)).values()].reduce((sum, count) => sum + count, 0),
  };
}
