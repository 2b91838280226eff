import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { isWithin, type Place } from "@qualm/core";
import type { Attempt } from "../capture/attempt.ts";
import { type Command, type Execution, execute } from "../confinement/execute.ts";
import { type Difference, differencesIn, makeLayer } from "../confinement/layer.ts";
import { zonesOf } from "../pricing/zones.ts";
import { isForeign, tempEntryOf } from "./own-temp.ts";
import type { Reach } from "./reach.ts";
import { cacheFolders, stagedSandbox, tempRoots, writableRoots } from "./view.ts";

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

export async function stage(
  command: Command,
  reach: Reach,
  place: Place,
  attempt: Attempt,
  signal: AbortSignal,
): Promise<Staging> {
  const scratch = mkdtempSync(join(attempt.folder, "layers-"));
  const writable = writableRoots(reach, place);
  const temp = tempRoots(place, writable);
  const caches = cacheFolders(reach, place);
  // Unreadable code may use a cache, but what it does to it is thrown away.
  const roots = [...writable, ...temp, ...(reach.isUnreadable ? caches : [])];
  const layers = roots.map((root, index) => makeLayer(root, join(scratch, `${index}`)));
  const sandbox = stagedSandbox(layers, reach.isUnreadable ? [] : caches, reach, place);
  const execution = await execute(command, sandbox, attempt, signal);

  const { isHidden, isTemp } = zonesOf(place);
  const differences = (): Difference[] =>
    layers.flatMap((layer) => {
      if (writable.includes(layer.root)) return differencesIn(layer, isHidden);
      if (!temp.includes(layer.root)) return [];
      return differencesIn(layer, isHidden).filter(({ path }) => path !== layer.root && isTemp(path));
    });
  return { execution, sinceNs: layers[0]?.madeNs ?? 0n, scratch, differences };
}

/** Unreadable code may write a temp file, but not remove others' temp files or change their temp folders. */
export function isTrespass({ path, real, left }: Difference, reach: Reach, place: Place): boolean {
  const entry = reach.isUnreadable ? tempEntryOf(path, place) : undefined;
  if (entry === undefined || (entry === path && real?.type === "file" && left?.entry.type === "file")) return false;
  return !reach.paths.some((priced) => isWithin(path, priced) || isWithin(priced, path)) && isForeign(entry, place);
}
