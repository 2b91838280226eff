import { z } from "zod";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

// Values reach the log through JSON.stringify, so walking them here would be work done twice.
export const jsonSchema = z.custom<Json>((value) => value !== undefined);
export const jsonObjectSchema = z.custom<JsonObject>(isJsonObject, "expected a mapping of names to values");

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export type JsonPath = (string | number)[];

/** A copy of `value` with each string passed through `replace`, which also learns where the string stands. */
export function mapStrings(value: Json, replace: (text: string, path: JsonPath) => Json, path: JsonPath = []): Json {
  if (typeof value === "string") return replace(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapStrings(item, replace, [...path, index]));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      item === undefined ? item : mapStrings(item, replace, [...path, key]),
    ]),
  );
}
