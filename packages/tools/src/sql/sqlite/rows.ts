import type { Edit, Rows } from "../database.ts";
import type { Allowance } from "../limits.ts";
import { identifying, qualified, quote, type Row, type Table } from "../table.ts";
import { attachments } from "./catalogue.ts";
import { bindExactly, bindingsOf, rowOf, selectExactly } from "./cells.ts";
import type { SqliteProcess } from "./process.ts";
import { select } from "./session.ts";

/** The quoted names of what a row carries. */
export function cellNames({ columns, rowid }: Table): string[] {
  return [...columns.map(({ name }) => quote(name)), ...(rowid ? [rowid] : [])];
}

export async function readRows(sqlite: SqliteProcess, text: string, allowance: Allowance): Promise<Row[]> {
  const { rows, count } = await sqlite.ask({
    text: `${text} LIMIT ${allowance.left.rows + 1}`,
    batch: [[]],
    limit: allowance.left,
  });
  const converted = rows.map(rowOf);
  if (count > rows.length || !converted.every((row) => allowance.admits(row))) throw allowance.exceeded();
  return converted;
}

/** Joins the table, as `t`, to the identities of some rows. SQLite then uses the key's index, or builds one. */
async function joinedTo(sqlite: SqliteProcess, table: Table, like: readonly Row[]): Promise<string> {
  const columns = identifying(table);
  await select(sqlite, "DROP TABLE IF EXISTS temp.qualm_wanted");
  await select(sqlite, `CREATE TEMP TABLE qualm_wanted (${columns.map((_, place) => `c${place}`)})`);
  await sqlite.ask({
    text: `INSERT INTO temp.qualm_wanted VALUES (${columns.map((_, place) => bindExactly(place))})`,
    batch: like.map((row) => bindingsOf(columns.map(({ index }) => row[index] ?? null))),
  });
  const matches = columns.map(({ name }, place) => {
    const [found, wanted] = [`t.${quote(name)}`, `w.c${place}`];
    return `${found} IS ${wanted} AND typeof(${found}) = typeof(${wanted}) AND +${found} IS ${wanted} COLLATE BINARY`;
  });
  return `temp.qualm_wanted w JOIN ${qualified(table.id)} t ON ${matches.join(" AND ")}`;
}

async function read(sqlite: SqliteProcess, table: Table, allowance: Allowance, like?: Row[]): Promise<Row[]> {
  const source = like ? await joinedTo(sqlite, table, like) : `${qualified(table.id)} t`;
  return readRows(
    sqlite,
    `SELECT ${cellNames(table).map((name) => selectExactly(`t.${name}`))} FROM ${source}`,
    allowance,
  );
}

async function apply(sqlite: SqliteProcess, { table, removed, added }: Edit): Promise<void> {
  const { id, columns, rowid } = table;
  const name = qualified(id);
  const locators = rowid ? [{ name: rowid, index: columns.length }] : identifying(table);
  await sqlite.ask({
    text: `DELETE FROM ${name} WHERE ${locators.map((each, place) => `${quote(each.name)} IS ${bindExactly(place)}`).join(" AND ")}`,
    batch: removed.map((row) => bindingsOf(locators.map(({ index }) => row[index] ?? null))),
  });
  const values = columns.map((_, index) => bindExactly(index));
  // A hidden row number that a later row has taken is no reason to refuse: the row gets a new one.
  const number = bindExactly(columns.length);
  if (rowid) values.push(`iif(EXISTS (SELECT 1 FROM ${name} WHERE ${rowid} = ${number}), NULL, ${number})`);
  await sqlite.ask({
    text: `INSERT OR ABORT INTO ${name} (${cellNames(table)}) VALUES (${values})`,
    batch: added.map(bindingsOf),
  });
}

async function write(sqlite: SqliteProcess, edits: Edit[]): Promise<void> {
  for (const edit of edits) {
    // What the triggers did is in the capture already. Nobody else can see that they were gone.
    const triggers = await attachments(sqlite, edit.table.id, "trigger");
    for (const [name] of triggers) await select(sqlite, `DROP TRIGGER main.${quote(name)}`);
    await apply(sqlite, edit);
    for (const [, text] of triggers) await select(sqlite, text);
  }
}

export function sqliteRows(sqlite: SqliteProcess): Rows {
  return {
    read: (table, allowance, like) => read(sqlite, table, allowance, like),
    write: (edits) => write(sqlite, edits),
    async measure({ id, columns }, mostRows) {
      const lengths = columns.map(({ name }) => `total(octet_length(${quote(name)}))`);
      const text = `SELECT count(*), ${lengths} FROM (SELECT * FROM ${qualified(id)} LIMIT ${mostRows})`;
      const [rows = 0, ...bytes] = (await select(sqlite, text))[0]?.map(Number) ?? [];
      return { rows, bytes: bytes.reduce((sum, each) => sum + each, 0) };
    },
    async setCounter(name, [last = null]) {
      await select(sqlite, "DELETE FROM sqlite_sequence WHERE name = ?", name);
      if (last !== null) await select(sqlite, "INSERT INTO sqlite_sequence VALUES (?, ?)", name, BigInt(last));
    },
    async highest({ id }, { column }) {
      return (
        (await select<[bigint | null]>(sqlite, `SELECT max(${quote(column)}) FROM ${qualified(id)}`))[0]?.[0] ??
        undefined
      );
    },
  };
}
