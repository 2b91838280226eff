import type { Edit, Rows } from "../database.ts";
import { byIdentity, identifying, identityOf, qualified, quote, type Row, type Table } from "../table.ts";
import type { Connection } from "./connection.ts";

export function columnList({ columns }: Table): string {
  return columns.map(({ name }) => `t.${quote(name)}`).join(", ");
}

/** The rows in a parameter, as `r`. */
function given(parameter: number): string {
  return `jsonb_array_elements($${parameter}::jsonb) AS given(r)`;
}

function cell({ type }: { type: string }, index: number): string {
  return `(r ->> ${index})::${type}`;
}

/** The identity of `t` and of `r`. With no key they are compared as text, since not every type has an equality. */
function identities(table: Table): [found: string, wanted: string] {
  const columns = identifying(table);
  const sides = [columns.map(({ name }) => `t.${quote(name)}`), columns.map((column) => cell(column, column.index))];
  const [found = "", wanted = ""] = sides.map((cells) =>
    table.key.length > 0 ? cells.join(", ") : `ARRAY[${cells.map((each) => `${each}::text COLLATE "C"`)}]`,
  );
  return [found, wanted];
}

function isAmong(table: Table, parameter: number): string {
  const [found, wanted] = identities(table);
  return `(${found}) IN (SELECT ${wanted} FROM ${given(parameter)})`;
}

const fixedColumnsQuery = "SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass AND attidentity = 'a'";
const referencedColumnsQuery = `
  SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass AND attnum IN (SELECT unnest(confkey) FROM (
    SELECT confkey FROM pg_constraint WHERE confrelid = $1::regclass GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1) commonest)`;

type Command = [rows: Row[], build: (parameter: number) => string];

/** A row that others refer to is updated in place, since deleting it would cascade. Any other is replaced, in any order. */
async function commandsFor(
  connection: Connection,
  { table, removed, added }: Edit,
): Promise<[Command, Command, Command]> {
  const name = qualified(table.id);
  const fixed = (await connection.select(fixedColumnsQuery, name)).flat();
  const referenced = (await connection.select(referencedColumnsQuery, name)).flat();
  const key = table.columns.flatMap((column, index) => (referenced.includes(column.name) ? index : []));
  const anchored = { ...table, key: key.length === referenced.length ? key : table.key };
  const assignments = table.columns.flatMap((column, index) =>
    anchored.key.includes(index) || fixed.includes(column.name) ? [] : `${quote(column.name)} = ${cell(column, index)}`,
  );
  const sides = [byIdentity(anchored, removed), byIdentity(anchored, added)];
  const isKept = (row: Row): boolean =>
    anchored.key.length > 0 &&
    anchored.key.every((index) => row[index] !== null) &&
    sides.every((side) => side.has(identityOf(anchored, row)));
  const [found, wanted] = identities(anchored);
  const names = table.columns.map((column) => quote(column.name));
  return [
    [removed.filter((row) => !isKept(row)), (rows) => `DELETE FROM ONLY ${name} t WHERE ${isAmong(table, rows)}`],
    [
      added.filter(isKept),
      (rows) => `UPDATE ONLY ${name} t SET ${assignments} FROM ${given(rows)} WHERE (${found}) = (${wanted})`,
    ],
    [
      added.filter((row) => !isKept(row)),
      (rows) =>
        `INSERT INTO ${name} (${names}) OVERRIDING SYSTEM VALUE SELECT ${table.columns.map(cell)} FROM ${given(rows)}`,
    ],
  ];
}

/** One statement for all tables: foreign keys are checked at its end, so neither their order nor a cycle matters. */
async function write(connection: Connection, edits: Edit[]): Promise<void> {
  const all: Command[] = [];
  for (const edit of edits) all.push(...(await commandsFor(connection, edit)));
  const commands = all.filter(([rows]) => rows.length > 0);
  if (commands.length === 0) return;
  const steps = commands.map(([, build], index) => `step_${index} AS (${build(index + 1)} RETURNING 1)`);
  // Counting each step in turn makes them run in that order.
  const counts = commands.map((_, index) => `(SELECT count(*) FROM step_${index})`);
  await connection.select(
    `WITH ${steps} SELECT ${counts.join(" + ")}`,
    ...commands.map(([rows]) => JSON.stringify(rows)),
  );
  await connection.select("SET CONSTRAINTS ALL IMMEDIATE");
}

export function postgresRows(connection: Connection): Rows {
  return {
    read(table, allowance, like) {
      const text = `SELECT ${columnList(table)} FROM ONLY ${qualified(table.id)} t WHERE ${like ? isAmong(table, 1) : "true"} LIMIT ${allowance.left.rows + 1}`;
      return connection.selectWithin(allowance, text, ...(like ? [JSON.stringify(like)] : []));
    },
    write: (edits) => write(connection, edits),
    async measure({ id }, mostRows) {
      const text = `SELECT count(*), sum(octet_length(ROW(t.*)::text)) FROM (SELECT * FROM ONLY ${qualified(id)} LIMIT ${mostRows}) t`;
      const [[rows, bytes] = []] = await connection.select(text);
      return { rows: Number(rows), bytes: Number(bytes) };
    },
    async setCounter(name, state) {
      // RESTART gives the sequence new storage, which makes the setval after it part of the transaction.
      await connection.select(`ALTER SEQUENCE ${name} RESTART`);
      await connection.select("SELECT setval($1, $2, $3)", name, ...state);
    },
    async highest({ id }, { column }) {
      const value = await connection.value(`SELECT ceil(max(${quote(column)})::numeric) FROM ${qualified(id)}`);
      return value === undefined ? undefined : BigInt(value);
    },
  };
}
