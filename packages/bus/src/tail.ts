import type { Bus, Ring } from "./bus.ts";

const pollIntervalMs = 20;

/** The embedded bus: listeners tail the log, so there is nothing to announce. */
export function openTail(ring: Ring): Bus {
  const timer = setInterval(ring, pollIntervalMs).unref();
  return {
    announce() {},
    close: async () => clearInterval(timer),
  };
}
