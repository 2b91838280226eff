import { setTimeout as sleep } from "node:timers/promises";
import { runOfStream } from "@qualm/core";
import { outlast, type Runtime, tryMarkWorkerUp } from "@qualm/runtime";
import type { Serving } from "./serve.ts";
import { wakeAll, wakingTypes } from "./wakes.ts";

const pollMs = 100;

/** Drives this machine's unfinished runs until `stop` aborts: those left by other processes, and those that sleep. */
export async function serveEmbedded(runtime: Runtime, serving: Serving): Promise<void> {
  for (; !serving.stop.aborted; await sleep(pollMs)) {
    const release = await tryMarkWorkerUp(runtime);
    if (release) return followLog(runtime, serving).finally(release);
  }
}

async function followLog(runtime: Runtime, { host, stop, onReady }: Serving): Promise<void> {
  const { log } = runtime;
  let position = await log.lastPosition();
  const readOn = async (): Promise<void> => {
    for await (const event of log.after(position, wakingTypes)) {
      const run = runOfStream(event.stream);
      await (run ? host.wake(run) : wakeAll(runtime, host));
      position = event.position;
    }
  };
  await wakeAll(runtime, host);
  onReady();
  for (; !stop.aborted; await sleep(pollMs)) await outlast(readOn, () => !stop.aborted);
}
