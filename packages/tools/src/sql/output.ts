import type { Json, JsonObject } from "@qualm/core";

/** A number where a double holds it exactly, and otherwise its digits. */
export function integerToJson(value: bigint | string): Json {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

export function floatToJson(value: number): Json {
  return Number.isFinite(value) ? value : String(value);
}

/** Rows as objects. A name that repeats is numbered, so that no column hides another. */
export function nameColumns(columns: readonly string[], rows: readonly Json[][]): JsonObject[] {
  const names = new Set<string>();
  for (const column of columns) {
    let name = column;
    for (let copy = 2; names.has(name); copy++) name = `${column}_${copy}`;
    names.add(name);
  }
  const list = [...names];
  return rows.map((row) => Object.fromEntries(list.map((name, index) => [name, row[index] ?? null])));
}

/** The bytes that a `{ base64 }` parameter stands for. */
export function bytesOf(value: Json): Buffer | undefined {
  const isBytes = typeof value === "object" && value !== null && Object.keys(value).join() === "base64";
  return isBytes && "base64" in value ? Buffer.from(String(value.base64), "base64") : undefined;
}
