import { setTimeout as sleep } from "node:timers/promises";
import { type Effect, isChange } from "@qualm/core";
import type { Lock, Release } from "@qualm/log";
import type { Runtime } from "../runtime.ts";

const pollMs = 15;
/** Each lock is an open file. Past this many resources, a step leases their parents instead. */
const mostResources = 32;

/**
 * Leases what a step changes, so that no two change one resource at once. Each resource is locked exclusively and its
 * ancestors shared, so a folder excludes its files but two files in it don't exclude each other.
 */
export async function tryLease(runtime: Runtime, effects: readonly Effect[]): Promise<Release | undefined> {
  const resources = effects
    .filter((effect) => isChange(effect) && effect.recovery !== "none-needed")
    .map(({ resource }) => resource);
  const releases: Release[] = [];
  const release = async (): Promise<void> => {
    for (const each of releases) await each();
  };
  for (const scope of ["machine", "fleet"] as const) {
    // Postgres forgets its locks when it restarts, so the machine holds one on everything as well.
    const isFleets = (resource: string): boolean => !!runtime.settings.databaseUrl && !resource.startsWith("file:");
    const inScope = scope === "machine" ? resources : resources.filter(isFleets);
    if (inScope.length === 0) continue;
    const held = await runtime
      .locks(scope)
      .then((locks) => locks.tryAcquire(locksOn(inScope)))
      .catch(async (error: unknown) => {
        await release();
        throw error;
      });
    if (!held) return void (await release());
    releases.push(held);
  }
  return release;
}

/** Waits for the lease, unless `givesUp` says to stop. */
export async function awaitLease(
  runtime: Runtime,
  effects: readonly Effect[],
  givesUp: () => boolean,
): Promise<Release | undefined> {
  for (; !givesUp(); await sleep(pollMs)) {
    const release = await tryLease(runtime, effects);
    if (release) return release;
  }
  return undefined;
}

function locksOn(resources: string[]): Lock[] {
  let paths = resources.map((resource) => resource.split("/").filter(Boolean));
  for (
    let depth = Math.max(...paths.map((path) => path.length));
    new Set(paths.map(String)).size > mostResources && depth > 1;
  ) {
    depth--;
    paths = paths.map((path) => path.slice(0, depth));
  }
  const isShared = new Map<string, boolean>();
  for (const path of paths) {
    for (let length = 1; length <= path.length; length++) {
      const name = path.slice(0, length).join("/");
      isShared.set(name, length < path.length && isShared.get(name) !== false);
    }
  }
  return [...isShared].map(([name, shared]) => ({ name, shared, isBrief: true }));
}
