import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@qualm/core";
import { moodAt } from "../audit/mood-at.ts";
import { reportOnTrust } from "../operations/trust.ts";
import type { Runtime } from "../runtime.ts";
import { activityOf } from "./activity.ts";

const intervalMs = 60_000;

/** Folds the log as it grows, so that whoever opens the console after a busy week doesn't wait for that. */
export async function keepViewsWarm(runtime: Runtime, stop: AbortSignal): Promise<void> {
  const { log, view } = runtime;
  while (await sleep(intervalMs, true, { signal: stop }).catch(() => false)) {
    try {
      const end = await log.lastPosition();
      await activityOf(runtime);
      await reportOnTrust(runtime, true);
      await moodAt(log, view.governance, end, { maySave: true });
    } catch (error) {
      runtime.warn(`The console's views could not be brought up to date: ${messageOf(error)}`);
    }
  }
}
