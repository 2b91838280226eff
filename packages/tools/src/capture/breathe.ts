import { setImmediate } from "node:timers/promises";

const longestStretchMs = 25;
let lastBreath = 0;

/** File work is synchronous, which is several times faster. Long loops call this so that heartbeats still go out. */
export async function breathe(): Promise<void> {
  if (performance.now() - lastBreath < longestStretchMs) return;
  await setImmediate();
  lastBreath = performance.now();
}
