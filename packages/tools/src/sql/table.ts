/** A row's values, each spelled so that the database reads it back exactly. */
export type Row = (string | null)[];

export type TableId = { schema: string; name: string };

/** Something that is added to a table once its rows are in: an index, a constraint, a trigger, a comment, a grant. */
export type Part = {
  create: string;
  /** Left out for what goes away with its owner. */
  drop?: string;
  /** A foreign key, which belongs to the tables at both of its ends. */
  isLink?: boolean;
};

export type Definition = { create: string[]; parts: Part[] };

/** What hands out a column's next number. `next` is the least value that it has not given. */
export type Counter = { name: string; column: string; next: string; state: Row };

export type Table = {
  id: TableId;
  /** The stored columns. Generated ones follow from these. */
  columns: { name: string; type: string }[];
  /** Indexes into `columns`. With none, a row is known by all of its values. */
  key: number[];
  /** The name of SQLite's hidden row number, which each row then carries last. It is no part of a row's identity. */
  rowid?: string;
  counters: Counter[];
  /** Present only when the table's structure was at stake. */
  definition?: Definition;
};

/**
 * One table before and after a transaction; null where it did not exist. For each identity that changed, `removed`
 * holds all the rows that had it before and `added` all that have it after, which makes duplicates countable.
 */
export type TableChange = { id: TableId; before: Table | null; after: Table | null; removed: Row[]; added: Row[] };

export function quote(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function qualified({ schema, name }: TableId): string {
  return `${quote(schema)}.${quote(name)}`;
}

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Whether undo has to build the table again, as opposed to changing its rows and parts. */
export function isRebuilt({ before, after }: Pick<TableChange, "before" | "after">): boolean {
  return (
    !before ||
    !after ||
    !isSame(layoutOf(before), layoutOf(after)) ||
    !isSame(before.definition?.create, after.definition?.create)
  );
}

export function layoutOf({ columns, key, rowid }: Table): unknown {
  return [columns, key, rowid];
}

/** The columns that tell rows apart, each with its place in a row. */
export function identifying(table: Table): { name: string; type: string; index: number }[] {
  const columns = table.columns.map((column, index) => ({ ...column, index }));
  return table.key.length > 0 ? table.key.flatMap((index) => columns[index] ?? []) : columns;
}

export function identityOf(table: Table, row: Row): string {
  return JSON.stringify(
    table.key.length > 0 ? table.key.map((index) => row[index]) : row.slice(0, table.columns.length),
  );
}

export function byIdentity(table: Table, rows: readonly Row[]): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const identity = identityOf(table, row);
    const group = groups.get(identity);
    if (group) group.push(row);
    else groups.set(identity, [row]);
  }
  return groups;
}

/** The rows of `a` that `b` does not cancel, copy for copy. */
export function subtract(a: readonly Row[], b: readonly Row[]): Row[] {
  if (a.length === 0 || b.length === 0) return [...a];
  const copies = new Map<string, number>();
  for (const text of b.map((row) => JSON.stringify(row))) copies.set(text, (copies.get(text) ?? 0) + 1);
  return a.filter((row) => {
    const text = JSON.stringify(row);
    const left = copies.get(text) ?? 0;
    copies.set(text, left - 1);
    return left <= 0;
  });
}

export function areSameRows(a: readonly Row[], b: readonly Row[]): boolean {
  return a.length === b.length && subtract(a, b).length === 0;
}
