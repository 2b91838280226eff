import { isUtf8 } from "node:buffer";
import type { Row } from "../table.ts";
import type { Value } from "./process.ts";

/** Selects a value as two: whether it is text, and itself with text as bytes, since SQLite's need not be UTF-8. */
export function selectExactly(expression: string): string {
  const isText = `typeof(${expression}) = 'text'`;
  return `${isText}, iif(${isText}, CAST(${expression} AS BLOB), ${expression})`;
}

/** The placeholder for the two values that `bindingsOf` makes of a cell. */
export function bindExactly(index: number): string {
  return `iif(?${2 * index + 1}, CAST(?${2 * index + 2} AS TEXT), ?${2 * index + 2})`;
}

export function pairsOf<Item>(values: readonly Value[], convert: (value: Value, isText: boolean) => Item): Item[] {
  return Array.from({ length: values.length / 2 }, (_, index) =>
    convert(values[2 * index + 1] ?? null, values[2 * index] === 1n),
  );
}

/** Any column can hold any type, so a cell shows its own: `1`, `1.0`, `'text'`, `x'00'`, or `t'ff'` for broken text. */
function cellOf(value: Value, isText: boolean): Row[number] {
  if (value === null) return null;
  if (Buffer.isBuffer(value))
    return isText && isUtf8(value) ? `'${value}'` : `${isText ? "t" : "x"}'${value.toString("hex")}'`;
  if (typeof value !== "number") return String(value);
  return Object.is(value, -0) ? "-0.0" : String(value).replace(/^-?\d+$/, "$&.0");
}

export function rowOf(values: readonly Value[]): Row {
  return pairsOf(values, cellOf);
}

export function bindingsOf(row: Row): Value[] {
  return row.flatMap((cell): Value[] => {
    if (cell === null) return [0n, null];
    if (cell.startsWith("'")) return [0n, cell.slice(1, -1)];
    if (cell.endsWith("'")) return [BigInt(cell.startsWith("t")), Buffer.from(cell.slice(2, -1), "hex")];
    return [0n, /^-?\d+$/.test(cell) ? BigInt(cell) : Number(cell)];
  });
}
