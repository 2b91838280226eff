import { fileURLToPath } from "node:url";
import { type Effect, effectSchema, InputError } from "@qualm/core";
import type { FileUse } from "@qualm/tools";
import { z } from "zod";
import type { DeclaredEffect, ToolDefinition } from "./definition.ts";

const resourceSchema = effectSchema.extend({ resource: z.string().regex(/^[a-z][a-z\d+.-]*:/i, "expected a URI") });

/** A call's declared effects: those on files, which Qualm prices itself, and the rest. */
export async function effectsOf<Args>(
  definition: ToolDefinition<Args>,
  args: Args,
): Promise<{ files: FileUse[]; others: Effect[] }> {
  const files: FileUse[] = [];
  const others: Effect[] = [];
  for (const declared of await declaredBy(definition, args)) {
    const use = declared.verb === "read" || declared.verb === "delete" ? declared.verb : "write";
    if ("file" in declared) files.push({ use, path: declared.file });
    else if (/^file:/i.test(declared.resource)) files.push({ use, path: fileURLToPath(declared.resource) });
    else {
      const { data, error } = resourceSchema.safeParse({ ...declared, recovery: recoveryOf(definition, declared) });
      if (error) throw new InputError(`${definition.name} declares a faulty effect:\n${z.prettifyError(error)}`);
      others.push(data);
    }
  }
  return { files, others };
}

async function declaredBy<Args>({ name, effects }: ToolDefinition<Args>, args: Args): Promise<DeclaredEffect[]> {
  const resource = `tool:${name}`;
  if (effects === undefined) return [{ verb: "unknown", resource, note: `calls ${name}, which declares no effects` }];
  if (effects === "read") return [{ verb: "read", resource }];
  return typeof effects === "function" ? effects(args) : effects;
}

function recoveryOf<Args>(
  { undo, compensate }: ToolDefinition<Args>,
  { verb, harmless }: Extract<DeclaredEffect, { resource: string }>,
): Effect["recovery"] {
  if (verb === "unknown") return "impossible";
  if (verb === "read" || harmless) return "none-needed";
  if (undo) return "snapshot";
  return compensate ? "compensation" : "impossible";
}
