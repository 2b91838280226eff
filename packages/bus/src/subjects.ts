import { affectEvents, type EventType, governanceEvents, runOfStream } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";

const affectTypes = Object.keys(affectEvents) as EventType[];
const governanceTypes = Object.keys(governanceEvents) as EventType[];

/** Steps are left to the log: they are many, and nothing else waits for them. */
export const publishedTypes: readonly EventType[] = [
  ...affectTypes,
  ...governanceTypes,
  "run.started",
  "run.cancel_requested",
  "run.ended",
  "approval.requested",
  "approval.answered",
];

/** The name under which the log keeps how far it has been published. */
export const outboxCursor = "outbox";

/** NATS gives meaning to whitespace, `.`, `*` and `>`, and its client doesn't check. */
export function subjectToken(name: string): string {
  return name.replace(/[^\w-]/gu, (character) => Buffer.from(character).toString("hex").replace(/../g, "%$&"));
}

export function subjectOf(fleet: string, event: LoggedEvent): string {
  const prefix = `qualm.${subjectToken(fleet)}`;
  if (governanceTypes.includes(event.type)) return `${prefix}.control.${event.stream}`;
  if (!affectTypes.includes(event.type))
    return `${prefix}.run.${subjectToken(runOfStream(event.stream) ?? event.stream)}`;
  const { agent } = event.data as { agent?: string };
  return `${prefix}.affect.${agent ? subjectToken(agent) : "%2A"}`;
}
