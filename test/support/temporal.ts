import { Client, Connection } from "@temporalio/client";
import { onTestFinished } from "vitest";

/** What an operator sees of a machine's workflows and schedules in Temporal. */
export async function temporalOf({ env }) {
  const connection = await Connection.connect({ address: env.QUALM_TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  return new Client({ connection, namespace: env.QUALM_TEMPORAL_NAMESPACE });
}

/** The activities of a run's workflow, in order, once it has ended. */
export async function activitiesIn(machine, run) {
  const handle = (await temporalOf(machine)).workflow.getHandle(run);
  await handle.result();
  const { events } = await handle.fetchHistory();
  return events.flatMap(
    ({ activityTaskScheduledEventAttributes: scheduled, markerRecordedEventAttributes: marker }) => {
      if (marker?.markerName !== "core_local_activity") return scheduled?.activityType.name ?? [];
      return `local ${JSON.parse(Buffer.from(marker.details.data.payloads[0].data)).activity_type}`;
    },
  );
}
