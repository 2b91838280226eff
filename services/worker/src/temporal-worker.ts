import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { Driver, Runtime, Settings } from "@qualm/runtime";
import { DefaultLogger, NativeConnection, Runtime as TemporalRuntime, Worker } from "@temporalio/worker";
import { hostActivities, sharedActivities } from "./activities.ts";
import { hostQueue, sharedQueue } from "./names.ts";
import type { Serving } from "./serve.ts";

/** The build puts the workflow's bundle beside the program. */
const workflowBundle = { codePath: fileURLToPath(new URL("./workflow-bundle.js", import.meta.url)) };

/** Serves Temporal until `stop` aborts, and then lets the steps in hand finish. */
export async function serveTemporal(
  runtime: Runtime,
  { address, namespace }: NonNullable<Settings["temporal"]>,
  { host, stop, onReady }: Serving,
): Promise<void> {
  const logger = new DefaultLogger("WARN", ({ message, meta }) =>
    runtime.warn(`${message}${meta?.error ? `: ${meta.error}` : ""}`),
  );
  TemporalRuntime.install({ logger, shutdownSignals: [] });
  const connection = await NativeConnection.connect({ address });
  const queue = sharedQueue(await runtime.log.id());
  const driver: Driver = { runtime, wake: (run) => host.wake(run), isLeaving: () => stop.aborted };
  const workers = await Promise.all([
    Worker.create({
      connection,
      namespace,
      taskQueue: queue,
      workflowBundle,
      activities: sharedActivities(driver),
      maxCachedWorkflows: 500,
      // How long a dead worker's workflows wait for it before another takes them.
      stickyQueueScheduleToStartTimeout: "2s",
    }),
    Worker.create({
      connection,
      namespace,
      taskQueue: hostQueue(queue, runtime.settings.host),
      activities: hostActivities(driver),
      maxHeartbeatThrottleInterval: "1s",
    }),
  ]);

  const running = workers.map((worker) => worker.run());
  onReady();
  try {
    if (!stop.aborted) await Promise.race([once(stop, "abort"), ...running]);
  } finally {
    for (const worker of workers) if (worker.getState() === "RUNNING") worker.shutdown();
    await Promise.allSettled(running);
    await connection.close();
  }
}
