import { hash } from "node:crypto";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Place } from "@qualm/core";
import { extensions } from "./extensions.ts";

const pollMs = 2;

/** The steps of one process queue up, so that only the first of them polls. */
const lastTurns = new Map<string, Promise<unknown>>();

/** Takes a lock that lasts until the returned descriptor is closed, or its holders die. Undefined if it stays taken. */
export async function lock(path: string, mode: "shared" | "sole", patienceMs: number): Promise<number | undefined> {
  const descriptor = openSync(path, "a+", 0o600);
  const deadline = performance.now() + patienceMs;
  while (!extensions().tryLock(descriptor, { shared: mode === "shared" })) {
    if (performance.now() >= deadline) {
      closeSync(descriptor);
      return undefined;
    }
    await setTimeout(pollMs);
  }
  return descriptor;
}

export async function holding<Result>(
  path: string,
  mode: "shared" | "sole",
  work: () => Promise<Result>,
): Promise<Result> {
  const descriptor = await lock(path, mode, 600_000);
  if (descriptor === undefined) throw new Error(`Another process has held ${path} for ten minutes`);
  try {
    return await work();
  } finally {
    closeSync(descriptor);
  }
}

/** Steps take turns at changing a workspace, so that no other step falls between a capture and its change. */
export async function inTurn<Result>({ home, workspace }: Place, work: () => Promise<Result>): Promise<Result> {
  const path = `${home}/turns/${hash("sha256", workspace)}`;
  const take = (): Promise<Result> => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return holding(path, "sole", work);
  };
  const turn = lastTurns.get(path)?.then(take, take) ?? take();
  lastTurns.set(path, turn);
  try {
    return await turn;
  } finally {
    if (lastTurns.get(path) === turn) lastTurns.delete(path);
  }
}
