import type { Host, Runtime } from "@qualm/runtime";

export interface Serving {
  host: Host;
  stop: AbortSignal;
  onReady(): void;
}

/** Drives runs, schedules, triggers and the drift watch until `stop` aborts: for Temporal if it is set, or else here. */
export async function serve(runtime: Runtime, { host, stop: requested, onReady }: Serving): Promise<void> {
  const { temporal, natsUrl } = runtime.settings;
  const failure = new AbortController();
  const stop = AbortSignal.any([requested, failure.signal]);
  const serving = { host, stop, onReady };
  const duties = [
    temporal
      ? import("./temporal-worker.ts").then(({ serveTemporal }) => serveTemporal(runtime, temporal, serving))
      : import("./embedded-worker.ts").then(({ serveEmbedded }) => serveEmbedded(runtime, serving)),
    !temporal && import("./fleet/clock.ts").then(({ keepSchedules }) => keepSchedules(runtime, host, stop)),
    natsUrl && import("./fleet/subjects.ts").then(({ hearSubjects }) => hearSubjects(runtime, host, natsUrl, stop)),
    import("@qualm/runtime/memory").then(({ watchDrift }) => watchDrift(runtime, stop)),
  ];
  // A worker that has lost one duty must not look alive.
  await Promise.all(duties).finally(() => {
    failure.abort();
    return Promise.allSettled(duties);
  });
}
