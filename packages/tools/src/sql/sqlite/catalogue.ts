import { readSql, type TableName } from "@qualm/effects";
import type { Catalogue, Facts, Follower } from "../database.ts";
import { type Counter, type Definition, quote, type Table, type TableId } from "../table.ts";
import type { SqliteProcess } from "./process.ts";
import { isUtf8Database, select } from "./session.ts";

const rowidNames = ["rowid", "_rowid_", "oid"];
const mostOrphans = 100_000;

const referrersOf = `
  SELECT child.name, link.on_delete, link.on_update FROM sqlite_schema child, pragma_foreign_key_list(child.name) link
  WHERE child.type = 'table' AND link."table" = ? COLLATE NOCASE`;

async function lookUp(
  sqlite: SqliteProcess,
  name: string,
): Promise<[name: string, type: string, withoutRowid: bigint] | undefined> {
  const text = "SELECT name, type, wr FROM pragma_table_list WHERE schema = 'main' AND name = ? COLLATE NOCASE";
  return (await select<[string, string, bigint]>(sqlite, text, name))[0];
}

async function resolve(sqlite: SqliteProcess, { name }: TableName): Promise<TableId> {
  return { schema: "main", name: (await lookUp(sqlite, name))?.[0] ?? name };
}

/** A table's indexes or triggers in order of creation, which decides the order in which triggers fire. */
export function attachments(
  sqlite: SqliteProcess,
  { name }: TableId,
  type: "index" | "trigger",
): Promise<[string, string][]> {
  const text =
    "SELECT name, sql FROM sqlite_schema WHERE type = ? AND tbl_name = ? COLLATE NOCASE AND sql NOT NULL ORDER BY rowid";
  return select(sqlite, text, type, name);
}

async function inspect(sqlite: SqliteProcess, id: TableId): Promise<Facts | undefined> {
  if (/^sqlite_/i.test(id.name)) return { followers: [], rowObstacle: "is one of SQLite's own tables" };
  const [, type] = (await lookUp(sqlite, id.name)) ?? [];
  if (type === undefined) return undefined;
  if (type !== "table") return { followers: [], rowObstacle: `is a ${type === "view" ? type : `${type} table`}` };
  if (!(await isUtf8Database(sqlite))) return { followers: [], rowObstacle: "is not stored as UTF-8" };

  const followers: Follower[] = [];
  for (const [name, onDelete, onUpdate] of await select<[string, string, string]>(sqlite, referrersOf, id.name)) {
    const link = { id: { schema: "main", name }, through: "a foreign key" } as const;
    if (/CASCADE|SET/.test(onDelete))
      followers.push({ ...link, on: ["delete", "drop"], does: onDelete === "CASCADE" ? "delete" : "update" });
    if (/CASCADE|SET/.test(onUpdate)) followers.push({ ...link, on: ["update"], does: "update" });
  }
  for (const [name, text] of await attachments(sqlite, id, "trigger")) {
    const [, head = "", body = text] = /^(.*?)\bbegin\b(.*)\bend\s*$/is.exec(text) ?? [];
    const on = (["insert", "update", "delete"] as const).filter((event) =>
      new RegExp(`\\b${event}\\b`, "i").test(head),
    );
    for (const { table, operation } of (await readSql(body, "sqlite")).flatMap(({ findings }) => findings)) {
      if (!table || (operation !== "insert" && operation !== "update" && operation !== "delete")) {
        return { followers, rowObstacle: `has a trigger that Qualm can't read (${name})` };
      }
      followers.push({ id: await resolve(sqlite, table), on, does: operation, through: "a trigger" });
    }
  }
  // With ON CONFLICT REPLACE in its definition, a plain insert or update can delete.
  if (/\bconflict\s+replace\b/i.test(await definitionText(sqlite, id))) {
    for (const { on } of followers) if (on.includes("delete")) on.push("insert", "update");
  }
  return { followers };
}

async function definitionText(sqlite: SqliteProcess, { name }: TableId): Promise<string> {
  const text = "SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE";
  return (await select<[string]>(sqlite, text, name))[0]?.[0] ?? "";
}

async function countersOf(sqlite: SqliteProcess, id: TableId, column: string): Promise<Counter[]> {
  if (!/\bautoincrement\b/i.test(await definitionText(sqlite, id)) || !(await lookUp(sqlite, "sqlite_sequence")))
    return [];
  const [last] = (await select<[bigint]>(sqlite, "SELECT seq FROM sqlite_sequence WHERE name = ?", id.name))[0] ?? [];
  return [{ name: id.name, column, next: String((last ?? 0n) + 1n), state: [last?.toString() ?? null] }];
}

async function describe(sqlite: SqliteProcess, written: TableId): Promise<Table | null> {
  const [name, , withoutRowid] = (await lookUp(sqlite, written.name)) ?? [];
  if (name === undefined) return null;
  const id = { ...written, name };
  const all = await select<[string, string, bigint, bigint]>(
    sqlite,
    "SELECT name, type, pk, hidden FROM pragma_table_xinfo(?, 'main')",
    name,
  );
  const stored = all.filter(([, , , hidden]) => !hidden);
  const columns = stored.map(([name, type]) => ({ name, type }));
  const key = stored.flatMap(([, , isKey], index) => (isKey ? index : []));
  // A key with no index of its own is the row number under another name.
  const keyIndexes = await select(sqlite, "SELECT 1 FROM pragma_index_list(?, 'main') WHERE origin = 'pk'", name);
  const alias = keyIndexes.length === 0 ? columns[key[0] ?? -1] : undefined;
  if (alias) return { id, columns, key, counters: await countersOf(sqlite, id, alias.name) };
  const rowid = withoutRowid
    ? undefined
    : rowidNames.find((each) => all.every(([name]) => name.toLowerCase() !== each));
  return { id, columns, key, rowid, counters: [] };
}

async function define(sqlite: SqliteProcess, id: TableId): Promise<Definition> {
  const parts: Definition["parts"] = [];
  for (const type of ["index", "trigger"] as const) {
    for (const [name, create] of await attachments(sqlite, id, type))
      parts.push({ create, drop: `DROP ${type} main.${quote(name)}` });
  }
  return { create: [await definitionText(sqlite, id)], parts };
}

async function orphans(sqlite: SqliteProcess, ids: TableId[]): Promise<string[]> {
  const tables = new Set<string>();
  for (const { name } of ids) {
    if (await lookUp(sqlite, name)) tables.add(name);
    for (const [child] of await select<[string]>(sqlite, referrersOf, name)) tables.add(child);
  }
  const { rows } = await sqlite.ask({
    text: "SELECT * FROM pragma_foreign_key_check(?, 'main')",
    batch: [...tables].map((name) => [name]),
    limit: { rows: mostOrphans, bytes: Number.POSITIVE_INFINITY },
  });
  return rows.map(
    ([table, rowid, parent]) =>
      `${rowid === null ? "a row" : `row ${rowid}`} of ${table} would refer to a missing row of ${parent}`,
  );
}

export function sqliteCatalogue(sqlite: SqliteProcess): Catalogue {
  return {
    // Only the functions that reach outside the database are ever asked about.
    isPure: async () => false,
    resolve: (name) => resolve(sqlite, name),
    inspect: (id) => inspect(sqlite, id),
    describe: (id) => describe(sqlite, id),
    define: (id) => define(sqlite, id),
    orphans: (ids) => orphans(sqlite, ids),
  };
}
