import { clip } from "@qualm/core";
import type { Database, Edit } from "./database.ts";
import { Allowance, type Size } from "./limits.ts";
import {
  areSameRows,
  byIdentity,
  identifying,
  isRebuilt,
  isSame,
  layoutOf,
  type Part,
  type Row,
  subtract,
  type Table,
  type TableChange,
} from "./table.ts";
import { describeTable, readLike } from "./transaction.ts";

/** Its message is the reason for a refusal. */
export class CannotUndo extends Error {}

/** What it takes to bring one table back from its present state. */
export interface Restoration {
  change: TableChange;
  present: Table | null;
  rebuilds: boolean;
  edit?: Edit;
  partsToDrop: Part[];
  partsToCreate: Part[];
  /** Later changes that it would overwrite, each as a clause. */
  conflicts: string[];
  /** Some of the table is already as it was before the step. */
  isPartlyBack: boolean;
}

export function nameRow(table: Table, row: Row): string {
  const cells = identifying(table).map(({ name, index }) => `${name} = ${clip(row[index] ?? "NULL", 40)}`);
  return `the row with ${clip(cells.join(", "), 200)}`;
}

function partsNotIn(table: Table | null, other: Table | null): Part[] {
  const known = new Set(other?.definition?.parts.map(({ create }) => create));
  return table?.definition?.parts.filter(({ create }) => !known.has(create)) ?? [];
}

function withoutRowids({ columns }: Table, rows: readonly Row[]): Row[] {
  return rows.map((row) => row.slice(0, columns.length));
}

function holds(table: Table, rows: readonly Row[], expected: readonly Row[]): boolean {
  return areSameRows(withoutRowids(table, rows), withoutRowids(table, expected));
}

function laterChanges(table: Table, rows: readonly Row[], expected: readonly Row[]): string[] {
  const [now, then] = [withoutRowids(table, rows), withoutRowids(table, expected)];
  const differing = [...subtract(now, then), ...subtract(then, now)];
  return [...new Set(differing.map((row) => `${nameRow(table, row)} has changed since`))];
}

function planRows(change: TableChange, present: Table, rows: Row[]): Restoration {
  const [before, after, now] = [change.removed, change.added, rows].map((each) => byIdentity(present, each));
  const edit: Edit = { table: present, removed: [], added: [] };
  const conflicts: string[] = [];
  let isPartlyBack = false;
  for (const identity of new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])) {
    const [old = [], left = [], found = []] = [before, after, now].map((groups) => groups?.get(identity));
    const isAsLeft = holds(present, found, left);
    if (isAsLeft ? areSameRows(found, old) : holds(present, found, old)) {
      isPartlyBack = true;
      continue;
    }
    if (!isAsLeft) conflicts.push(...laterChanges(present, found, left));
    for (const row of found) edit.removed.push(row);
    for (const row of old) edit.added.push(row);
  }
  const extra = partsNotIn(change.after, change.before).map(({ create }) => create);
  return {
    change,
    present,
    rebuilds: false,
    edit: edit.removed.length + edit.added.length > 0 ? edit : undefined,
    partsToDrop: present.definition?.parts.filter(({ create }) => extra.includes(create)) ?? [],
    partsToCreate: partsNotIn(change.before, change.after).filter((part) =>
      partsNotIn(change.before, present).includes(part),
    ),
    conflicts,
    isPartlyBack,
  };
}

/**
 * The rows for a table that only lost columns: today's rows, with the lost values put back by key. Later work in the
 * other columns survives. Undefined if the step did anything else, or if a new row would have no value to take.
 * `isBack` says that the rows have the lost columns again.
 */
function mergeLostColumns(
  { before, after, removed, added }: TableChange,
  rows: Row[],
  isBack = false,
): Row[] | undefined {
  if (!before || !after || before.key.length === 0 || before.rowid !== after.rowid) return undefined;
  const places = after.columns.map((column) => before.columns.findIndex((each) => isSame(each, column)));
  if (
    places.includes(-1) ||
    !isSame(
      before.key,
      after.key.map((index) => places[index]),
    )
  )
    return undefined;
  if (before.rowid) places.push(before.columns.length);
  const narrow = (row: Row): Row => places.map((index) => row[index] ?? null);
  if (!areSameRows(removed.map(narrow), added)) return undefined;
  const originals = byIdentity(before, removed);
  const merged = (isBack ? rows.map(narrow) : rows).map((row) => {
    const [original, twin] = originals.get(JSON.stringify(after.key.map((index) => row[index]))) ?? [];
    return twin
      ? undefined
      : original?.map((cell, index) => (places.includes(index) ? (row[places.indexOf(index)] ?? null) : cell));
  });
  return merged.every((row) => row !== undefined) ? merged : undefined;
}

function isShapedAs(present: Table | null, table: Table | null): boolean {
  if (!present || !table) return present === table;
  return (
    !isRebuilt({ before: table, after: present }) &&
    partsNotIn(present, table).length + partsNotIn(table, present).length === 0
  );
}

function planRebuild(change: TableChange, present: Table | null, rows: Row[]): Restoration {
  const { before, after, removed, added } = change;
  const nothing = { change, present, rebuilds: false, partsToDrop: [], partsToCreate: [], conflicts: [] };
  if (
    isShapedAs(present, before) &&
    (!present || holds(present, rows, mergeLostColumns(change, rows, true) ?? removed))
  )
    return { ...nothing, isPartlyBack: true };
  const isAsLeft = isShapedAs(present, after);
  const merged = isAsLeft ? mergeLostColumns(change, rows) : undefined;
  const reshaped = `it has been ${!present ? "dropped" : after ? "altered" : "created again"} since`;
  const conflicts = isAsLeft ? (present && !merged ? laterChanges(present, rows, added) : []) : [reshaped];
  return {
    change,
    present,
    rebuilds: true,
    edit: before ? { table: before, removed: [], added: merged ?? removed } : undefined,
    partsToDrop: present?.definition?.parts.filter(({ isLink }) => isLink) ?? [],
    partsToCreate: before?.definition?.parts ?? [],
    conflicts,
    isPartlyBack: false,
  };
}

/** Compares a table with its capture. Throws if its rows no longer have a place to go. */
export async function planRestoration(database: Database, change: TableChange, limit: Size): Promise<Restoration> {
  const { id, before, after, removed, added } = change;
  const present = await describeTable(database, { id, isStructural: Boolean((before ?? after)?.definition) });
  const allowance = new Allowance(limit, 2);
  if (!after || isRebuilt(change)) {
    return planRebuild(change, present, present ? await database.read(present, allowance) : []);
  }
  if (!present || !isSame(layoutOf(present), layoutOf(after))) {
    throw new CannotUndo(`${id.name} has been ${present ? "altered" : "dropped"} since; undo that first`);
  }
  return planRows(change, present, await readLike(database, present, [...removed, ...added], allowance));
}

export function hasWork({ rebuilds, edit, partsToDrop, partsToCreate }: Restoration): boolean {
  return rebuilds || edit !== undefined || partsToDrop.length + partsToCreate.length > 0;
}
