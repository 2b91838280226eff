import type { Schedule } from "@qualm/core";
import { sha256 } from "@qualm/log";
import type { Runtime } from "@qualm/runtime";
import { knownTimeZone, mostLateMs, withFleetLock } from "@qualm/runtime/fleet";
import { ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from "@temporalio/client";
import { fireWorkflowType } from "../names.ts";
import type { TemporalHost } from "../temporal-host.ts";

/** Lists the schedules that Temporal may hold. Temporal's own list lags, and would miss one that was just made. */
const inventoryName = "outside/temporal-schedules";

/** Creates, updates, pauses and deletes Temporal's schedules to match the log. A repeat does no harm. */
export function reconcileSchedules(runtime: Runtime, { client, queue }: TemporalHost): Promise<void> {
  const { log, view } = runtime;
  return withFleetLock(runtime, "Temporal's schedules", async () => {
    await view.catchUp();
    const wanted = (view.governance.fleet?.schedules ?? []).map((schedule) =>
      optionsOf(schedule, queue, view.governance.haltOf([schedule.agent]) !== undefined),
    );
    const ids = wanted.map(({ scheduleId }) => scheduleId);
    const inventory = await log.snapshots.load(inventoryName);
    for (const id of (inventory?.state ?? []) as string[]) {
      if (ids.includes(id)) continue;
      await client.schedule
        .getHandle(id)
        .delete()
        .catch((error: unknown) => {
          if (!(error instanceof ScheduleNotFoundError)) throw error;
        });
    }
    await log.snapshots.save(inventoryName, { position: (inventory?.position ?? 0) + 1, state: ids });

    for (const options of wanted) {
      await client.schedule.create(options).catch((error: unknown) => {
        if (!(error instanceof ScheduleAlreadyRunning)) throw error;
        return client.schedule.getHandle(options.scheduleId).update(() => options);
      });
    }
  });
}

function optionsOf(
  { name, cron, every, timeZone = "UTC" }: Schedule,
  queue: string,
  paused: boolean,
): ScheduleOptions & { state: { paused: boolean } } {
  const scheduleId = `${queue}:${name.replace(/[^\w-]/g, "_")}:${sha256(name).slice(0, 8)}`;
  return {
    scheduleId,
    spec: every ? { intervals: [{ every }] } : { cronExpressions: [`${cron}`], timezone: knownTimeZone(timeZone) },
    action: { type: "startWorkflow", workflowType: fireWorkflowType, taskQueue: queue, args: [name] },
    // This keeps firings from piling up while no worker is there. Whether runs overlap is decided from the log.
    policies: { overlap: "SKIP", catchupWindow: mostLateMs },
    state: { paused },
  };
}
