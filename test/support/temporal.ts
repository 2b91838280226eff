import { Client, Connection } from "@temporalio/client";
import { onTestFinished } from "vitest";

/** What an operator sees of a machine's workflows and schedules in Temporal. */
export async function temporalOf({ env }) {
  const connection = await Connection.connect({ address: env.QUALM_TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  return new Client({ connection, namespace: env.QUALM_TEMPORAL_NAMESPACE });
}
