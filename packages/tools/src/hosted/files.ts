import { type AssessContext, type Effect, InputError, type JsonObject, jsonObjectSchema, type Tool } from "@qualm/core";
import { withOwnFilesInSight } from "@qualm/effects";
import { pathSchema, targetOf } from "../fs/paths.ts";
import { priceFiles } from "../pricing/price.ts";
import { captureHosted } from "./capture.ts";
import { hostedTool } from "./tool.ts";

/** What another program's tool does to one path. */
export interface FileUse {
  /** `search` reads what every file below the path holds. */
  use: Parameters<typeof targetOf>[0] | "search";
  path: string;
  /** All that it writes there, if that is known. */
  content?: string;
}

export function assessFileUses(uses: readonly FileUse[], context: AssessContext): Effect[] {
  const effects = uses.map(({ use, path }) => {
    if (!pathSchema.safeParse(path).success) throw new InputError("A path is empty, too long, or holds a NUL.");
    if (use !== "search") return targetOf(use, path, context).effect;
    const { effect } = targetOf("read", path, context);
    return withOwnFilesInSight({ ...effect, tags: [...(effect.tags ?? []), "recursive"] }, context);
  });
  return priceFiles(effects, context);
}

/** The tool for one call of a coding agent's own file tools. */
export function hostedFileTool(name: string, uses: readonly FileUse[]): Tool<JsonObject> {
  const intended = uses.flatMap(({ content }) => content ?? []);
  return hostedTool({
    name,
    schema: jsonObjectSchema,
    assess: (_, context) => ({ effects: assessFileUses(uses, context) }),
    capture: (_, context) => captureHosted(context, intended),
  });
}
