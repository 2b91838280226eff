import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Memory, messageOf } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";
import type { Viewpoint } from "@qualm/memory";
import { MemoryStore, storeEventTypes } from "@qualm/memory/store";
import type { Runtime } from "../runtime.ts";

const eventsInBatch = 2000;
const embeddingTimeoutMs = 10_000;

const stores = new WeakMap<Runtime, MemoryStore>();

/** This machine's index of the memories, brought up to date with the log. */
export async function memoriesOf(runtime: Runtime): Promise<MemoryStore> {
  const store = stores.get(runtime) ?? (await openStore(runtime));
  const batch: LoggedEvent[] = [];
  for await (const event of runtime.log.after(store.position, storeEventTypes)) {
    if (batch.push(event) === eventsInBatch) store.apply(batch.splice(0));
  }
  store.apply(batch);
  return store;
}

async function openStore(runtime: Runtime): Promise<MemoryStore> {
  // A command that only looks creates no state folder, and an empty log needs no file.
  if (!existsSync(runtime.settings.home) || (await runtime.log.lastPosition()) === 0)
    return new MemoryStore(":memory:");
  const path = await indexPath(runtime);
  return stores.getOrInsertComputed(runtime, () => new MemoryStore(path));
}

export function viewpointOf({ view: { governance } }: Runtime): Viewpoint {
  return { policy: governance.policy(), policyVersion: governance.policyVersion, now: Date.now() };
}

/** Undefined if no model is set, or if it fails: memories are then found by their words. */
export async function embeddingOf(runtime: Runtime, text: string): Promise<Memory["embedding"]> {
  const model = runtime.view.governance.policy().memory.embedding;
  if (!model) return undefined;
  try {
    const { embed } = await import("@qualm/planner/llm");
    const vector = await embed(
      model,
      runtime.settings.env,
      runtime.log.redacted(text),
      AbortSignal.timeout(embeddingTimeoutMs),
    );
    return { model: model.name, vector: vector.map((value) => Number(value.toPrecision(4))) };
  } catch (error) {
    runtime.warn(messageOf(error));
    return undefined;
  }
}

/** Makes this machine's index anew from the log. */
export async function rebuildMemories(runtime: Runtime): Promise<void> {
  stores.get(runtime)?.close();
  stores.delete(runtime);
  rmSync(await indexPath(runtime), { force: true });
  await memoriesOf(runtime);
}

async function indexPath({ log, settings }: Runtime): Promise<string> {
  return join(settings.home, `memory-1-${await log.id()}.db`);
}
