import { setTimeout as sleep } from "node:timers/promises";
import { type EventType, runOfStream } from "@qualm/core";
import { type Runtime, tryMarkWorkerUp, unfinishedRuns } from "@qualm/runtime";
import type { Serving } from "./serve.ts";

const pollMs = 100;
const wakingTypes: EventType[] = [
  "run.started",
  "approval.answered",
  "run.cancel_requested",
  "run.undo_requested",
  "fleet.resumed",
  "fleet.stopped",
];

/** Drives this machine's unfinished runs until `stop` aborts: those left by other processes, and those that sleep. */
export async function serveEmbedded(runtime: Runtime, serving: Serving): Promise<void> {
  for (; !serving.stop.aborted; await sleep(pollMs)) {
    const release = await tryMarkWorkerUp(runtime);
    if (release) return followLog(runtime, serving).finally(release);
  }
}

async function followLog({ log }: Runtime, { host, stop, onReady }: Serving): Promise<void> {
  const wakeAll = async (): Promise<void> => {
    for (const run of await unfinishedRuns(log)) await host.wake(run);
  };
  let position = await log.lastPosition();
  await wakeAll();
  onReady();
  for (; !stop.aborted; await sleep(pollMs)) {
    for await (const event of log.after(position, wakingTypes)) {
      const run = runOfStream(event.stream);
      await (run ? host.wake(run) : wakeAll());
      position = event.position;
    }
  }
}
