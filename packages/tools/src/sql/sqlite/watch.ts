import type { Edit, Watcher } from "../database.ts";
import type { Allowance } from "../limits.ts";
import { qualified, type Row, type Table } from "../table.ts";
import { selectExactly } from "./cells.ts";
import type { SqliteProcess } from "./process.ts";
import { cellNames, readRows } from "./rows.ts";
import { select } from "./session.ts";

const replaces = /\breplace\b(?!\s*\()/i;

async function hasTriggers(sqlite: SqliteProcess): Promise<boolean> {
  return (await select(sqlite, "SELECT 1 FROM sqlite_schema WHERE type = 'trigger' LIMIT 1")).length > 0;
}

/** REPLACE reports its deletes only to recursive triggers, and switching those on would change the database's own. */
async function canWatch(sqlite: SqliteProcess, query: string): Promise<boolean> {
  if (!(await hasTriggers(sqlite))) return true;
  const schema = await select<[string]>(sqlite, "SELECT sql FROM sqlite_schema WHERE sql LIKE '%replace%'");
  return ![query, ...schema.flat()].some((text) => replaces.test(text));
}

/** Copies each old and new row aside, with triggers that only this connection has. */
async function watchTable(
  sqlite: SqliteProcess,
  table: Table,
  prefix: string,
  allowance: Allowance,
): Promise<() => Promise<Edit>> {
  const names = cellNames(table);
  const slots = names.map((_, index) => `c${index}`);
  // Past the allowance the capture fails anyway, so the copies stop.
  const copy = (side: string): string =>
    `INSERT INTO ${prefix}_${side} SELECT ${names.map((name) => `${side}.${name}`)} WHERE (SELECT ifnull(max(rowid), 0) FROM ${prefix}_${side}) <= ${allowance.left.rows};`;
  for (const side of ["old", "new"]) await select(sqlite, `CREATE TEMP TABLE ${prefix}_${side} (${slots})`);
  for (const [event, body] of Object.entries({
    insert: copy("new"),
    update: copy("old") + copy("new"),
    delete: copy("old"),
  })) {
    await select(
      sqlite,
      `CREATE TEMP TRIGGER ${prefix}_${event} AFTER ${event} ON ${qualified(table.id)} BEGIN ${body} END`,
    );
  }
  const collect = (side: string): Promise<Row[]> =>
    readRows(sqlite, `SELECT ${slots.map(selectExactly)} FROM temp.${prefix}_${side}`, allowance);
  return async () => ({ table, removed: await collect("old"), added: await collect("new") });
}

export function sqliteWatcher(sqlite: SqliteProcess): Watcher {
  return {
    canWatch: (query) => canWatch(sqlite, query),
    countChanges: async () => Number((await select(sqlite, "SELECT total_changes()"))[0]?.[0]),
    async watch(tables, allowance) {
      if (!(await hasTriggers(sqlite))) await select(sqlite, "PRAGMA recursive_triggers = ON");
      const collectors: (() => Promise<Edit>)[] = [];
      for (const [index, table] of tables.entries())
        collectors.push(await watchTable(sqlite, table, `qualm_${index}`, allowance));
      return async () => {
        const edits: Edit[] = [];
        for (const collect of collectors) edits.push(await collect());
        return edits;
      };
    },
  };
}
