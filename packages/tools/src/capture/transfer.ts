import { appendFileSync, chmodSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { holding } from "./lock.ts";
import { blockBytes, storeAt, syncedMode, syncFolder } from "./store.ts";

/** Gives `work` the folder of stored content, from which nothing is dropped meanwhile. Steps go on saving to it. */
export function sparingCaptures<Result>(home: string, work: (objects: string) => Promise<Result>): Promise<Result> {
  const { objects, lock } = storeAt(home);
  mkdirSync(objects, { recursive: true, mode: 0o700 });
  return holding(lock, "shared", () => work(objects));
}

/** Moves content into the store from a folder on the same file system, in which it has been synced. */
export function adoptCaptures(home: string, folder: string, hashes: readonly string[]): Promise<void> {
  return sparingCaptures(home, async (objects) => {
    for (const hash of hashes) {
      const [from, to] = [join(folder, hash), join(objects, hash)];
      const blocks = statSync(to, { throwIfNoEntry: false }) ? 0 : Math.ceil(statSync(from).size / blockBytes);
      chmodSync(from, syncedMode);
      renameSync(from, to);
      appendFileSync(storeAt(home).tally, Buffer.alloc(blocks), { mode: 0o600 });
    }
    await Promise.all([objects, dirname(objects)].map(syncFolder));
  });
}
