import type { z } from "zod";
import { affectEvents } from "./affect.ts";
import { governanceEvents } from "./governance.ts";
import { memoryEvents } from "./memory.ts";
import { runEvents } from "./run.ts";
import { tokenEvents } from "./tokens.ts";
import { trustEvents } from "./trust.ts";
import { upkeepEvents } from "./upkeep.ts";

export const eventSchemas = {
  ...runEvents,
  ...governanceEvents,
  ...upkeepEvents,
  ...affectEvents,
  ...trustEvents,
  ...memoryEvents,
  ...tokenEvents,
};

export type EventType = keyof typeof eventSchemas;
export type EventData<Type extends EventType> = z.infer<(typeof eventSchemas)[Type]>;

/** An event on its way to the log. */
export type NewEvent<Type extends EventType = EventType> = { [T in Type]: { type: T; data: EventData<T> } }[Type];

/** An event with its time, in milliseconds since 1970. Folds read this time, never the clock. */
export type TimedEvent<Type extends EventType = EventType> = NewEvent<Type> & { at: number };

export function timedNow<Event extends NewEvent>(event: Event): Event & { at: number } {
  return { at: Date.now(), ...event };
}
