import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type Schedule } from "@qualm/core";
import type { Host, Runtime } from "@qualm/runtime";
import { fireSchedule, mostLateMs, nextFiring } from "@qualm/runtime/fleet";

const tickMs = 100;

/** Fires the fleet's schedules until `stop` aborts. It is what Temporal's schedules are to a cluster. */
export async function keepSchedules(runtime: Runtime, host: Host, stop: AbortSignal): Promise<void> {
  const { governance } = runtime.view;
  // Applying a fleet makes new objects, so its schedules start afresh.
  const nextOf = new WeakMap<Schedule, number>();
  for (; !stop.aborted; await sleep(tickMs)) {
    const { fleet, origin } = governance;
    for (const schedule of fleet?.schedules ?? []) {
      const now = Date.now();
      let next = nextOf.get(schedule) ?? nextFiring(schedule, Math.max(origin?.at ?? now, now - mostLateMs));
      if (next < now - mostLateMs) next = nextFiring(schedule, now - mostLateMs);
      // Of the firings that were missed, only the latest is made up for.
      let due: number | undefined;
      for (; next <= now; next = nextFiring(schedule, next)) due = next;
      nextOf.set(schedule, next);
      if (due === undefined) continue;
      await fireSchedule(runtime, host, schedule.name, due).catch((error: unknown) =>
        runtime.warn(`Schedule ${schedule.name} did not start: ${messageOf(error)}`),
      );
    }
  }
}
