import type { Host, Runtime } from "@qualm/runtime";
import { serveEmbedded } from "./embedded-worker.ts";

export interface Serving {
  host: Host;
  stop: AbortSignal;
  onReady(): void;
}

/** Drives runs until `stop` aborts: for Temporal if that is set, and otherwise in this process. */
export async function serve(runtime: Runtime, serving: Serving): Promise<void> {
  const { temporal } = runtime.settings;
  if (!temporal) return serveEmbedded(runtime, serving);
  return (await import("./temporal-worker.ts")).serveTemporal(runtime, temporal, serving);
}
