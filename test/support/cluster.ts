import { inject } from "vitest";
import { Machine } from "./qualm.ts";
import { freshDatabase, freshNamespace } from "./servers.ts";

let namespace;

/** A machine on real Temporal, NATS and Postgres, with a log of its own and one worker. */
export async function cluster(env = {}) {
  namespace ??= freshNamespace();
  const machine = new Machine({
    ...inject("servers"),
    QUALM_DATABASE_URL: await freshDatabase(),
    QUALM_TEMPORAL_NAMESPACE: await namespace,
    ...env,
  });
  await machine.startWorker();
  return machine;
}
