import type { JsonObject } from "../json.ts";
import { type EventType, eventSchemas } from "./event.ts";

/** For each type, the functions that take its data from version 1 to 2, from 2 to 3, and so on. */
export type Upgrades = Partial<Record<EventType, ((data: JsonObject) => JsonObject)[]>>;

/** Stored events never change. To change a schema other than by an optional field, add its upgrade here. */
const upgrades: Upgrades = {};

export function schemaVersionOf(type: EventType, known: Upgrades = upgrades): number {
  return (known[type]?.length ?? 0) + 1;
}

/** A stored event's data in today's schema. */
export function upgrade(type: string, version: number, data: JsonObject, known: Upgrades = upgrades): JsonObject {
  if (!Object.hasOwn(eventSchemas, type) || version > schemaVersionOf(type as EventType, known)) {
    throw new Error(
      `The log holds version ${version} of the event ${type}, which a newer Qualm wrote. Upgrade this one.`,
    );
  }
  return known[type as EventType]?.slice(version - 1).reduce((older, next) => next(older), data) ?? data;
}
