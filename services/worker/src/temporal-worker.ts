import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { coalesce, messageOf } from "@qualm/core";
import type { Driver, Runtime, Settings } from "@qualm/runtime";
import { DefaultLogger, NativeConnection, Runtime as TemporalRuntime, Worker } from "@temporalio/worker";
import { hostActivities, sharedActivities } from "./activities.ts";
import { reconcile } from "./fleet/reconcile.ts";
import { HeadStarts } from "./head-start.ts";
import { hostQueue, sharedQueue } from "./names.ts";
import type { Serving } from "./serve.ts";
import { connectionOptions } from "./temporal-connection.ts";
import { wakeUnheeded } from "./wakes.ts";

/** The build puts the workflow's bundle beside the program. */
const workflowBundle = { codePath: fileURLToPath(new URL("./workflow-bundle.js", import.meta.url)) };

/** The worker of a host's queue has only activities, by design. */
const expectedWarning = "No workflows registered";
const repeatAfterMs = 60_000;
const sweepMs = 5000;

/**
 * The SDK stops workflow code after five seconds by the clock, and Node then crashes (nodejs/node#38503). Ours never
 * loops, so only a worker that was paused would meet that. The SDK's types don't list the setting: check it on upgrading.
 */
const withoutWatchdog = { isolateExecutionTimeout: "24d" };

/** An activity is retried every few seconds while a server is down, and once a minute is enough to hear of it. */
function quietLogger(warn: Runtime["warn"]): DefaultLogger {
  let last = { text: "", at: 0 };
  return new DefaultLogger("WARN", ({ message, meta }) => {
    const text = `${message}${meta?.error ? `: ${messageOf(meta.error)}` : ""}`;
    if (text.startsWith(expectedWarning) || (text === last.text && Date.now() - last.at < repeatAfterMs)) return;
    last = { text, at: Date.now() };
    warn(text);
  });
}

/** Serves Temporal until `stop` aborts, and then lets the steps in hand finish. */
export async function serveTemporal(
  runtime: Runtime,
  access: NonNullable<Settings["temporal"]>,
  { host, stop, onReady }: Serving,
): Promise<void> {
  const logger = quietLogger(runtime.warn);
  TemporalRuntime.install({
    logger,
    telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
    shutdownSignals: [],
  });
  const { namespace } = access;
  const connection = await NativeConnection.connect(connectionOptions(access));
  const queue = sharedQueue(await runtime.log.id());
  const driver: Driver = { runtime, wake: (run) => host.wake(run), isLeaving: () => stop.aborted };
  const headStarts = new HeadStarts(driver);
  const workers = await Promise.all([
    Worker.create({
      connection,
      namespace,
      taskQueue: queue,
      workflowBundle,
      activities: { ...sharedActivities(runtime, host), ...headStarts.activities },
      maxCachedWorkflows: 500,
      ...withoutWatchdog,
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

  // A command may have logged a fleet or an order, and then failed to reach Temporal.
  await reconcile(runtime, host).catch((error: unknown) => runtime.warn(messageOf(error)));
  const running = workers.map((worker) => worker.run());
  // What is newer than the last sweep is mostly still in Temporal's queues, and waking it again would add to them.
  let through = Number.POSITIVE_INFINITY;
  const sweep = coalesce(async () => {
    try {
      const newest = await runtime.log.lastPosition();
      await wakeUnheeded(runtime, host, through);
      through = newest;
    } catch (error) {
      logger.warn(messageOf(error));
    }
  });
  const sweeper = setInterval(sweep, sweepMs);
  void sweep();
  onReady();
  try {
    if (!stop.aborted) await Promise.race([once(stop, "abort"), ...running]);
  } finally {
    clearInterval(sweeper);
    for (const worker of workers) if (worker.getState() === "RUNNING") worker.shutdown();
    await Promise.allSettled(running);
    await headStarts.finish();
    await connection.close();
  }
}
