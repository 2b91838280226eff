import type { Json } from "@qualm/core";
import pg from "pg";
import { bytesOf, floatToJson, integerToJson } from "../output.ts";

type Parser = (text: string) => Json;

const { builtins } = pg.types;
const textArray = 1009;

/** JSON stays text if it holds a number that a double would round. */
function parseJson(text: string): Json {
  return /\d[\d.]{15}|\d[eE][+-]?\d{3}/.test(text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, "")) ? text : JSON.parse(text);
}

const parseReal: Parser = (text) => floatToJson(Number(text));

/** Each type with the id of its array. Any other type, such as numeric or timestamp, is kept as the server's text. */
const parsers: [type: number, array: number, Parser][] = [
  [builtins.BOOL, 1000, (text) => text === "t"],
  [builtins.INT2, 1005, integerToJson],
  [builtins.INT4, 1007, integerToJson],
  [builtins.INT8, 1016, integerToJson],
  [builtins.FLOAT4, 1021, parseReal],
  [builtins.FLOAT8, 1022, parseReal],
  [builtins.JSON, 199, parseJson],
  [builtins.JSONB, 3807, parseJson],
  [builtins.BYTEA, 1001, (text) => ({ base64: pg.types.getTypeParser(builtins.BYTEA)(text).toString("base64") })],
  [builtins.TEXT, textArray, String],
  [builtins.VARCHAR, 1015, String],
  [builtins.UUID, 2951, String],
];

export function parserFor(typeId: number): Parser {
  const [, array, parse = String] = parsers.find(([type, array]) => typeId === type || typeId === array) ?? [];
  const parseItems = (item: Json): Json =>
    Array.isArray(item) ? item.map(parseItems) : item === null ? null : parse(String(item));
  return typeId === array ? (text) => parseItems(pg.types.getTypeParser(textArray as number)(text)) : parse;
}

export function toParameter(param: Json): unknown {
  return bytesOf(param) ?? param;
}
