import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "@qualm/core";
import type { Attempt } from "../capture/attempt.ts";
import { type Command, type Execution, execute } from "../confinement/execute.ts";
import { type Difference, differencesIn, makeLayer } from "../confinement/layer.ts";
import { failedAcrossLayers } from "../confinement/obstacles.ts";
import { zonesOf } from "../pricing/zones.ts";
import { isForeign, tempEntryOf } from "./own-temp.ts";
import type { Reach } from "./reach.ts";
import { rootsOf } from "./roots.ts";
import { stagedSandbox } from "./view.ts";

/** A command that has run on layers. The real files are as they were. */
export interface Staging {
  execution: Execution;
  /** When the layers were made. */
  sinceNs: bigint;
  /** A private folder beside the layers. */
  scratch: string;
  /** Read when asked for, since a layer that is thrown away needn't be. */
  differences(): Difference[];
}

/** Runs a command on layers. If it trips over the gap between two, it runs again with its temp folder in the workspace's. */
export async function stage(
  command: Command,
  reach: Reach,
  place: Place,
  attempt: Attempt,
  signal: AbortSignal,
): Promise<Staging> {
  const { own, temp, holders, caches } = rootsOf(reach, place);
  const kept = new Set([...own, ...temp, ...holders]);
  // Unreadable code may use a cache, but what it does to it is thrown away.
  const roots = [...new Set([...kept, ...(reach.isUnreadable ? caches : [])])];

  const once = async (innerTemp?: string): Promise<Staging> => {
    const scratch = mkdtempSync(join(attempt.folder, "layers-"));
    const layers = roots.map((root, index) => makeLayer(root, join(scratch, `${index}`)));
    const sandbox = stagedSandbox(layers, reach.isUnreadable ? [] : caches, reach, place);
    const execution = await execute({ ...command, innerTemp }, sandbox, attempt, signal);
    const isLeftOut = (path: string): boolean => path === innerTemp || zonesOf(place).isHidden(path);
    const differences = (): Difference[] =>
      layers
        .filter(({ root }) => kept.has(root))
        .flatMap((layer) => differencesIn(layer, isLeftOut).slice(own.includes(layer.root) ? 0 : 1));
    return { execution, sinceNs: layers[0]?.madeNs ?? 0n, scratch, differences };
  };
  const first = await once();
  const isWorthRepeating = reach.isRepeatable && failedAcrossLayers(first.execution);
  return isWorthRepeating ? once(join(place.workspace, `.temp-${attempt.id}`)) : first;
}

/** Whether one path is the other or lies below it. In a priced name, `*` stands for what is known only at run time. */
function meets(priced: string, path: string): boolean {
  const [patterns, names] = [priced.split("/"), path.split("/")];
  return patterns.slice(0, names.length).every((pattern, index) => {
    const [name = "", parts] = [names[index], pattern.split("*")];
    return parts.length === 1 ? pattern === name : name.startsWith(parts[0] ?? "") && name.endsWith(parts.at(-1) ?? "");
  });
}

/** Beyond the workspace and its priced paths, unreadable code may only use temp files that are no one else's. */
function isTrespass({ path, real, left }: Difference, reach: Reach, place: Place): boolean {
  if (!reach.isUnreadable || reach.paths.some((priced) => meets(priced, path))) return false;
  const entry = tempEntryOf(path, place);
  if (entry === undefined) return !zonesOf(place).isCovered(path);
  const overwritesLooseFile = entry === path && real?.type === "file" && left?.entry.type === "file";
  return !overwritesLooseFile && isForeign(entry, place);
}

/** The differences that may be kept. If there are others, the command's standard error gets a line that says so. */
export function withoutTrespasses({ differences, execution }: Staging, reach: Reach, place: Place): Difference[] {
  const all = differences();
  const trespasses = new Set(all.filter((difference) => isTrespass(difference, reach, place)));
  const [first] = trespasses;
  if (first) {
    const notice = `qualm: changes to ${first.path} were discarded; name it in \`writes\` to keep them\n`;
    execution.stderr = Buffer.concat([execution.stderr, Buffer.from(notice)]);
  }
  return all.filter((difference) => !trespasses.has(difference));
}
