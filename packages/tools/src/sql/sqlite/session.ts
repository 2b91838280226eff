import type { Json } from "@qualm/core";
import { textOrBase64 } from "../../bytes.ts";
import type { Result, Session } from "../database.ts";
import { outputLimit } from "../limits.ts";
import { bytesOf, floatToJson, integerToJson, nameColumns } from "../output.ts";
import { pairsOf, selectExactly } from "./cells.ts";
import { numberPlaceholders } from "./placeholders.ts";
import { type SqliteProcess, SqliteRefusal, type Value } from "./process.ts";

export async function select<Values extends Value[]>(
  sqlite: SqliteProcess,
  text: string,
  ...bindings: Value[]
): Promise<Values[]> {
  return (await sqlite.ask({ text, batch: [bindings] })).rows as Values[];
}

export async function isUtf8Database(sqlite: SqliteProcess): Promise<boolean> {
  return (await select(sqlite, "PRAGMA encoding"))[0]?.[0] === "UTF-8";
}

function toValue(param: Json): Value {
  if (typeof param === "boolean" || Number.isSafeInteger(param)) return BigInt(param as boolean | number);
  return typeof param === "object" && param !== null ? (bytesOf(param) ?? JSON.stringify(param)) : (param as Value);
}

function toJson(value: Value, isText = false): Json {
  if (Buffer.isBuffer(value)) return isText ? textOrBase64(value) : { base64: value.toString("base64") };
  if (typeof value === "bigint") return integerToJson(value);
  return typeof value === "number" ? floatToJson(value) : value;
}

/** The same query with each value selected exactly. The OFFSET keeps SQLite from computing a column twice. */
function exactly(text: string, columnCount: number): string {
  const names = Array.from({ length: columnCount }, (_, index) => `c${index}`);
  return `WITH qualm_result(${names}) AS (SELECT * FROM (${text}) LIMIT -1 OFFSET 0) SELECT ${names.map(selectExactly)} FROM qualm_result`;
}

async function execute(sqlite: SqliteProcess, text: string, params: Json[] = []): Promise<Result> {
  const isQuery =
    /^(select|values)\b/i.test(text) || (/^with\b/i.test(text) && !/\b(insert|update|delete|replace)\b/i.test(text));
  const names = isQuery && (await isUtf8Database(sqlite)) ? (await sqlite.ask({ columnsOf: text })).columns : undefined;
  const numbered = numberPlaceholders(text, params.length);
  const request = {
    text: names ? exactly(numbered, names.length) : numbered,
    batch: [params.map(toValue)],
    limit: outputLimit,
  };
  const { columns, rows, count } = await sqlite.ask(request);
  const values = rows.map((row) => (names ? pairsOf(row, toJson) : row.map((value) => toJson(value))));
  // After other statements, SQLite still reports the count of the last change.
  const isCounted = columns.length > 0 || /^(with|insert|replace|update|delete)\b/i.test(text);
  const result = { rows: nameColumns(names ?? columns, values), rowCount: isCounted ? count : 0 };
  return columns.length > 0 && count > rows.length ? { ...result, truncated: true } : result;
}

export function sqliteSession(sqlite: SqliteProcess): Session {
  return {
    execute: (text, params) => execute(sqlite, text, params),
    run: (text) => select(sqlite, text),
    async forbidWrites() {
      await select(sqlite, "PRAGMA query_only = ON");
    },
    async begin(_locks, purpose) {
      // An undo writes what cascades did by itself, and checks the foreign keys afterwards.
      if (purpose === "undo") await select(sqlite, "PRAGMA foreign_keys = OFF");
      await select(sqlite, "BEGIN IMMEDIATE");
    },
    isContention: () => false,
    isRefusal: (error) => error instanceof SqliteRefusal,
    // SQLite keeps no record of its transactions, so undo has to tell from the rows.
    transactionName: async () => "unnamed",
    fateOf: async () => undefined,
    [Symbol.asyncDispose]: () => sqlite.release(),
  };
}
