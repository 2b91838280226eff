import { InputError, isJsonObject, type Json, type JsonObject } from "@qualm/core";

/** The first of these fields that holds a text, other than an empty one. */
export function optionalText(fields: JsonObject, ...names: string[]): string | undefined {
  return names.map((name) => fields[name]).find((value): value is string => typeof value === "string" && value !== "");
}

export function text(fields: JsonObject, ...names: [string, ...string[]]): string {
  const value = optionalText(fields, ...names);
  if (value === undefined) throw new InputError(`The hook's input has no text in ${names[0]}.`);
  return value;
}

/** Some hosts send the arguments as JSON within JSON. */
export function toolInput({ tool_input: input }: JsonObject): JsonObject {
  return objectIn(input, "tool_input");
}

export function objectIn(value: Json | undefined, what: string): JsonObject {
  let parsed = value;
  try {
    if (typeof value === "string") parsed = JSON.parse(value);
  } catch {
    throw new InputError(`${what} is not JSON.`);
  }
  if (!isJsonObject(parsed)) throw new InputError(`${what} is not a JSON object.`);
  return parsed;
}
