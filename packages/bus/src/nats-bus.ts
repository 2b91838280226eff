import { setTimeout as sleep } from "node:timers/promises";
import type { NatsConnection } from "@nats-io/transport-node";
import { coalesce, messageOf } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import type { Bus, Ring } from "./bus.ts";
import { connectToNats, type NatsAccess } from "./connect.ts";
import { createJetStream, drainOutbox } from "./outbox.ts";

export interface NatsBusOptions {
  url: string;
  access?: NatsAccess;
  log: EventLog;
  fleet(): string;
  ring: Ring;
  warn(message: string): void;
}

/** Covers lost messages, an outage of NATS, and a process that died between appending and announcing. */
const fallbackIntervalMs = 1000;
const closeTimeoutMs = 3000;

/** The cluster's bus. Nothing waits for it: while NATS is down, runs go on and the outbox fills. */
export function openNatsBus({ url, access, log, fleet, ring, warn }: NatsBusOptions): Bus {
  let connection: NatsConnection | undefined;
  let isHealthy: boolean | undefined;
  let isClosed = false;

  const relay = coalesce(async () => {
    if (isClosed) return;
    try {
      if (!connection || connection.isClosed()) {
        connection = await connectToNats(url, access);
        connection.subscribe("qualm.>", { callback: ring });
        if (isClosed) return await connection.close();
      }
      if (!isHealthy) await createJetStream(connection);
      await drainOutbox(log, connection, fleet());
      isHealthy = true;
    } catch (error) {
      if (isHealthy !== false && !isClosed)
        warn(`Events can't be published to NATS (${messageOf(error)}). They wait in the log until they can.`);
      isHealthy = false;
    }
  });

  const timer = setInterval(() => {
    ring();
    void relay();
  }, fallbackIntervalMs).unref();
  void relay();

  return {
    announce: () => void relay(),
    async close() {
      clearInterval(timer);
      if (isHealthy !== false) await Promise.race([relay(), sleep(closeTimeoutMs, undefined, { ref: false })]);
      isClosed = true;
      await connection?.close();
    },
  };
}
