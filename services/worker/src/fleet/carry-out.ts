import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type RunStatus } from "@qualm/core";
import { type Host, isWorkerUp, type Runtime, RunWatch } from "@qualm/runtime";
import type { Order } from "@qualm/runtime/fleet";
import { openHost } from "../index.ts";
import { reconcile } from "./reconcile.ts";

const pollMs = 50;
const rollbackPatienceMs = 60_000;

/** Sees a logged order through, and says how its runs then stand. */
export async function carryOut(
  runtime: Runtime,
  order: Order,
  runs: readonly string[],
): Promise<{ run: string; status: RunStatus }[]> {
  const watches = new Map(runs.map((run) => [run, new RunWatch(runtime.log, run)]));
  for (const watch of watches.values()) await watch.catchUp();
  const host = await openHost(runtime).catch((error: unknown) => {
    throw new Error(`The order is logged and holds. Repeat it to wake the runs that wait. ${messageOf(error)}`);
  });
  try {
    if (order === "stopped") await awaitRollback(host, watches);
    if (order === "resumed") await wakeHeld(runtime, host, watches);
    await reconcile(runtime, host);
  } finally {
    await host.close();
  }
  return Promise.all([...watches].map(async ([run, watch]) => ({ run, status: (await watch.catchUp()).status })));
}

async function awaitRollback(host: Host, watches: Map<string, RunWatch>): Promise<void> {
  for (const run of watches.keys()) await host.wake(run);
  const deadline = Date.now() + rollbackPatienceMs;
  for (const watch of watches.values()) {
    while (!(await watch.catchUp()).state.end && Date.now() < deadline) await sleep(pollMs);
  }
}

/** With no worker up, this process continues the runs itself. An embedded worker hears of the order from the log. */
async function wakeHeld(runtime: Runtime, host: Host, watches: Map<string, RunWatch>): Promise<void> {
  if (runtime.settings.temporal) for (const run of watches.keys()) await host.wake(run);
  else if (!(await isWorkerUp(runtime)))
    await Promise.all([...watches].map(([run, { state }]) => state.paused && host.settle(run)));
}
