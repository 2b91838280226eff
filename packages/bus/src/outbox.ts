import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { type NatsConnection, nanos } from "@nats-io/transport-node";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { outboxCursor, publishedTypes, subjectOf } from "./subjects.ts";

export const jetStreamName = "QUALM";

const keepMs = 7 * 24 * 3_600_000;
const publishTimeoutMs = 2000;
/** Well under NATS's 1 MiB, whatever the characters. */
const longestMessage = 250_000;

export async function createJetStream(connection: NatsConnection): Promise<void> {
  const { streams } = await jetstreamManager(connection);
  // An operator may have tuned the stream, and adding it again with other settings would fail.
  await streams
    .info(jetStreamName)
    .catch(() => streams.add({ name: jetStreamName, subjects: ["qualm.>"], max_age: nanos(keepMs) }));
}

/**
 * Publishes, in order, what the log holds past the outbox's cursor. Any process may do so at any time: JetStream drops
 * the repeats by their id.
 */
export async function drainOutbox(log: EventLog, connection: NatsConnection, fleet: string): Promise<void> {
  const jetStream = jetstream(connection);
  const start = (await log.snapshots.load(outboxCursor))?.position ?? 0;
  let position = start;
  try {
    for await (const event of log.after(start, publishedTypes)) {
      await jetStream.publish(subjectOf(fleet, event), messageOf(event), {
        msgID: event.hash,
        timeout: publishTimeoutMs,
      });
      position = event.position;
    }
  } finally {
    if (position > start) await log.snapshots.save(outboxCursor, { position, state: null });
  }
}

function messageOf({ position, stream, version, type, at, data }: LoggedEvent): string {
  const heading = { position, stream, version, type, at };
  const whole = JSON.stringify({ ...heading, data });
  return whole.length <= longestMessage ? whole : JSON.stringify(heading);
}
