import { clip, printable } from "@qualm/core";
import { tableLabel } from "@qualm/effects";
import { isRebuilt, type Row, subtract, type Table, type TableChange } from "./table.ts";

const mostLines = 200;

function structureOf(table: Table | null): string[] {
  const { create = [], parts = [] } = table?.definition ?? {};
  return [...create, ...parts.map((part) => part.create)];
}

function side(sign: string, table: Table | null, other: Table | null, rows: readonly Row[]): string[] {
  const shared = new Set(structureOf(other));
  const lines = [
    ...structureOf(table).filter((statement) => !shared.has(statement)),
    ...rows
      .slice(0, mostLines)
      .map((row) => table?.columns.map(({ name }, index) => `${name}=${clip(row[index] ?? "NULL", 80)}`).join(", ")),
    ...(rows.length > mostLines ? [`… and ${rows.length - mostLines} more rows`] : []),
  ];
  return lines.map((line = "") => sign + printable(line).replaceAll("\n", "\\n"));
}

/** A unified diff with a line for each row or definition. */
export function diffOf(change: TableChange): string {
  const { id, before, after, removed, added } = change;
  const [gone, come] = isRebuilt(change) ? [removed, added] : [subtract(removed, added), subtract(added, removed)];
  const [minus, plus] = [side("-", before, after, gone), side("+", after, before, come)];
  if (minus.length + plus.length === 0) return "";
  const label = printable(tableLabel(id));
  const range = ({ length }: string[]): string => `${Math.min(1, length)},${length}`;
  return [`--- ${label}`, `+++ ${label}`, `@@ -${range(minus)} +${range(plus)} @@`, ...minus, ...plus, ""].join("\n");
}
