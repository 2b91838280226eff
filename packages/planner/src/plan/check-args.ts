import type { ToolSpec } from "@qualm/core";
import { z } from "zod";
import { errorFrom, quote, suggest, under } from "../document/fault.ts";
import { type Validated, validate } from "../document/validate.ts";

const strictSchemas = new WeakMap<z.ZodType, z.ZodType>();

/** The tool's arguments as it takes them, defaults filled in. Throws `InputError` with the fix. */
export function checkArgs<Args>(tool: ToolSpec<Args>, args: unknown): Args {
  const result = validateArgs(tool, args);
  if (result.faults) throw errorFrom(under(["args"], result.faults), () => tool.name);
  return result.value;
}

export function validateArgs<Args>({ schema }: ToolSpec<Args>, args: unknown): Validated<Args> {
  let strict = strictSchemas.get(schema);
  if (!strict) {
    // A plain object schema drops keys that it doesn't know, and a misspelt `dryRun` must not vanish.
    strict = schema instanceof z.ZodObject && !schema.def.catchall ? schema.strict() : schema;
    strictSchemas.set(schema, strict);
  }
  return validate(strict as z.ZodType<Args>, args);
}

export function unknownTool(name: string, names: readonly string[]): string {
  return `unknown tool ${quote(name)}; ${suggest(name, names)}`;
}
