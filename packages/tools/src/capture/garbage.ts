import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "@qualm/core";
import { forgetGoneTemp } from "../shell/own-temp.ts";
import { attemptsAt, isAlive, removeTree } from "./attempt.ts";
import { breathe } from "./breathe.ts";
import { isFileCapture, unseal } from "./capture.ts";
import { holding } from "./lock.ts";
import { namesIn } from "./names.ts";
import { blockBytes, type Store, storeAt } from "./store.ts";

export interface Collection extends Store {
  /** The captures that must stay restorable. Those of other tools are ignored. */
  keep: Iterable<Json>;
  /**
   * What was used within this time stays too, since its capture may have been logged after `keep` was read. Pass 0 only
   * when no step is running.
   */
  graceMs?: number;
}

export interface Collected {
  /** How many stored files were dropped. */
  removed: number;
  freedBytes: number;
  keptBytes: number;
}

/** The hashes and attempts that the captures refer to. */
function referencesOf(keep: Iterable<Json>, store: Store): Set<string | undefined> {
  const references = new Set<string | undefined>();
  for (const logged of keep) {
    if (!isFileCapture(logged)) continue;
    const capture = unseal(logged, store);
    references.add(logged.manifest).add(capture?.attempt);
    for (const { before, after } of capture?.changes ?? []) references.add(before?.content).add(after?.content);
  }
  return references;
}

/** Drops stored content that no kept capture refers to, and the layers of dead attempts. */
export async function collectGarbage({ keep, graceMs = 60_000, ...store }: Collection): Promise<Collected> {
  const { home } = store;
  const cutoffMs = graceMs > 0 ? Date.now() - graceMs : Number.POSITIVE_INFINITY;
  const references = referencesOf(keep, store);
  const collected: Collected = { removed: 0, freedBytes: 0, keptBytes: 0 };

  for (const id of existsSync(attemptsAt(home)) ? namesIn(attemptsAt(home)) : []) {
    const folder = join(attemptsAt(home), id);
    const isOld = (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? cutoffMs) < cutoffMs;
    if (isOld && !references.has(id) && !(await isAlive(home, id, 0))) await removeTree(folder);
  }

  forgetGoneTemp(home);

  const { objects, lock, tally } = storeAt(home);
  if (!existsSync(objects)) return collected;
  return holding(lock, "sole", async () => {
    let blocks = 0;
    for (const name of namesIn(objects)) {
      const { size, mtimeMs } = statSync(join(objects, name));
      if (references.has(name) || mtimeMs >= cutoffMs) {
        collected.keptBytes += size;
        blocks += Math.ceil(size / blockBytes);
      } else {
        rmSync(join(objects, name));
        collected.removed += 1;
        collected.freedBytes += size;
      }
      await breathe();
    }
    writeFileSync(tally, Buffer.alloc(blocks), { mode: 0o600 });
    return collected;
  });
}
