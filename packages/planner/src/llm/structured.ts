import type { z } from "zod";
import { errorFrom } from "../document/fault.ts";
import { validate } from "../document/validate.ts";
import { type Answer, Correction } from "./conversation.ts";

/** The arguments of the one call that a model was asked to answer with. */
export function readStructured<Value>(
  { text, calls }: Answer,
  tool: string,
  schema: z.ZodType<Value>,
): Value | Correction {
  // Small models often answer with the JSON itself, in or out of a code fence.
  const json = calls[0]?.input ?? text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
  let given: unknown;
  try {
    given = JSON.parse(json);
  } catch {
    return new Correction(`Call ${tool}, with valid JSON.`);
  }
  const { value, faults } = validate(schema, given);
  return faults ? new Correction(errorFrom(faults).message) : value;
}
