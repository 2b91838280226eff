import { messageOf } from "@qualm/core";
import type { Host, Runtime } from "@qualm/runtime";
import type { TemporalHost } from "../temporal-host.ts";

/** Brings the servers into line with the fleet in the log: Temporal's schedules, and the consumers of NATS subjects. */
export async function reconcile(runtime: Runtime, host: Host): Promise<void> {
  const { natsUrl, temporal } = runtime.settings;
  if (temporal) await (await import("./temporal-schedules.ts")).reconcileSchedules(runtime, host as TemporalHost);
  if (!natsUrl || !runtime.view.governance.fleet?.triggers.some(({ subject }) => subject)) return;
  await (await import("./subjects.ts"))
    .reserveSubjects(runtime, natsUrl)
    .catch((error: unknown) => runtime.warn(`Messages are not kept for triggers yet: ${messageOf(error)}`));
}
