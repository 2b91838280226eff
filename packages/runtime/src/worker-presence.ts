import type { Release } from "@qualm/log";
import type { Runtime } from "./runtime.ts";

// Embedded workers share a lock for as long as they live, so others can tell whether one is up.
const name = "embedded worker";

/** Undefined while someone is asking whether a worker is up. */
export async function tryMarkWorkerUp(runtime: Runtime): Promise<Release | undefined> {
  return (await runtime.locks("machine")).tryAcquire([{ name, shared: true }]);
}

export async function isWorkerUp(runtime: Runtime): Promise<boolean> {
  const release = await (await runtime.locks("machine")).tryAcquire([{ name, shared: false }]);
  await release?.();
  return !release;
}
