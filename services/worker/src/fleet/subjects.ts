import { setTimeout as sleep } from "node:timers/promises";
import { AckPolicy, type Consumer, DeliverPolicy, type JsMsg, jetstream, jetstreamManager } from "@nats-io/jetstream";
import { type NatsConnection, nanos } from "@nats-io/transport-node";
import { connectToNats } from "@qualm/bus/connect";
import { InputError, messageOf, type Trigger } from "@qualm/core";
import { sha256 } from "@qualm/log";
import type { Host, Runtime } from "@qualm/runtime";
import { deliver, mostPayloadBytes } from "@qualm/runtime/fleet";

const keepMs = 7 * 24 * 3_600_000;
const mostStreamBytes = 256 * 2 ** 20;
const checkMs = 200;
const retryMs = 1000;
const redeliverMs = 10_000;

/** From now on, JetStream keeps the messages of the fleet's subjects until a worker takes them. */
export async function reserveSubjects(runtime: Runtime, url: string): Promise<void> {
  const connection = await connectToNats(url, runtime.settings.natsAccess);
  try {
    for (const trigger of subjectTriggers(runtime)) await consumerFor(runtime, connection, trigger);
  } finally {
    await connection.close();
  }
}

/** Turns messages into runs until `stop` aborts, following the fleet as it changes. */
export async function hearSubjects(runtime: Runtime, host: Host, url: string, stop: AbortSignal): Promise<void> {
  const listeners = new Map<Trigger, Promise<void>>();
  let connecting: Promise<NatsConnection> | undefined;
  const connect = (): Promise<NatsConnection> => {
    connecting ??= connectToNats(url, runtime.settings.natsAccess).catch((error: unknown) => {
      connecting = undefined;
      throw error;
    });
    return connecting;
  };

  const listen = async (trigger: Trigger): Promise<void> => {
    const isWanted = (): boolean => !stop.aborted && subjectTriggers(runtime).includes(trigger);
    let consumer: Consumer | undefined;
    let trouble: string | undefined;
    while (isWanted()) {
      try {
        consumer ??= await consumerFor(runtime, await connect(), trigger);
        const message = await consumer.next({ expires: retryMs });
        if (message) await (isWanted() ? take(runtime, host, trigger, message) : message.nak());
        trouble = undefined;
      } catch (error) {
        if (!trouble && isWanted()) runtime.warn(`Trigger ${trigger.name} is held up: ${messageOf(error)}`);
        [consumer, trouble] = [undefined, messageOf(error)];
        await sleep(retryMs);
      }
    }
    listeners.delete(trigger);
  };

  for (; !stop.aborted; await sleep(checkMs)) {
    for (const trigger of subjectTriggers(runtime))
      if (!listeners.has(trigger)) listeners.set(trigger, listen(trigger));
  }
  await Promise.all(listeners.values());
  await (await connecting)?.close();
}

function subjectTriggers({ view }: Runtime): Trigger[] {
  return view.governance.fleet?.triggers.filter(({ subject }) => subject) ?? [];
}

/** A message is acknowledged only once its run is in the log, and a repeat finds that run there. */
async function take(runtime: Runtime, host: Host, trigger: Trigger, message: JsMsg): Promise<void> {
  const { stream, streamSequence, timestampNanos } = message.info;
  const id = message.headers?.get("Nats-Msg-Id") || `${stream} ${streamSequence} ${timestampNanos}`;
  if (message.data.length > mostPayloadBytes) return drop(runtime, trigger, message, "it is too large");
  await runtime.view.catchUp();
  try {
    const { outcome } = await deliver(runtime, host, trigger, { id, body: message.string() });
    if (outcome === "busy") message.nak(retryMs);
    else if (outcome === "halted") drop(runtime, trigger, message, "its agent is stopped");
    else message.ack();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    drop(runtime, trigger, message, error.message);
  }
}

function drop(runtime: Runtime, { name }: Trigger, message: JsMsg, reason: string): void {
  runtime.warn(`Trigger ${name} passed over message ${message.seq} of the stream ${message.info.stream}: ${reason}`);
  message.term();
}

/** The workers' shared consumer, on the stream that already holds the subject or else on a new one. */
async function consumerFor({ log }: Runtime, connection: NatsConnection, trigger: Trigger): Promise<Consumer> {
  const subject = `${trigger.subject}`;
  const nameOf = (key: string): string => `QUALM_TRIGGER_${sha256(key).slice(0, 16)}`;
  const key = `${await log.id()} ${trigger.name}`;
  const [ownStream, name] = [nameOf(key), nameOf(`${key} ${subject}`)];
  const { streams, consumers } = await jetstreamManager(connection);

  const holders = await streams.names(subject).next();
  const stream = holders.find((holder) => holder !== ownStream) ?? ownStream;
  if (stream === ownStream) {
    const settings = { subjects: [subject], max_age: nanos(keepMs), max_bytes: mostStreamBytes };
    // The stream is there with another subject if the trigger has been edited.
    await streams.add({ name: stream, ...settings }).catch(() => streams.update(stream, settings));
  }
  await consumers.add(stream, {
    durable_name: name,
    filter_subject: subject,
    deliver_policy: DeliverPolicy.New,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(redeliverMs),
    // One at a time keeps their order, also while the trigger is busy.
    max_ack_pending: 1,
    inactive_threshold: nanos(keepMs),
  });
  return jetstream(connection).consumers.get(stream, name);
}
