import { statSync } from "node:fs";
import { pathOf } from "@qualm/core";
import type { Call } from "./call.ts";

// An agent that reads a file and later writes it whole would silently drop what someone else changed in between.

export function stampOfRead({ tool, assessment }: Call): { resource: string; stamp: string } | undefined {
  const resource = tool.name === "fs.read" ? assessment.effects[0]?.resource : undefined;
  return resource === undefined ? undefined : { resource, stamp: stampOf(resource) };
}

/** The file that the call would overwrite, if it has changed since it was read. */
export function staleTarget({ action, assessment }: Call, stamps: ReadonlyMap<string, string>): string | undefined {
  if (stamps.size === 0 || action.tool !== "fs.write" || action.args.append) return undefined;
  const stale = assessment.effects.find(
    ({ resource }) => stamps.has(resource) && stamps.get(resource) !== stampOf(resource),
  );
  return stale && pathOf(stale.resource);
}

function stampOf(resource: string): string {
  const stats = statSync(pathOf(resource) ?? "", { bigint: true, throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeNs}` : "absent";
}
