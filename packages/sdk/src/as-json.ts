import { inspect } from "node:util";
import type { Json } from "@qualm/core";

/** A value as the log will give it back. */
export function asJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value) ?? "null");
}

/** The call has happened by now, so an output that JSON can't hold must not make it a failure. */
export function outputAsJson(output: unknown): Json {
  try {
    return asJson(output);
  } catch {
    return inspect(output);
  }
}
