import { type EventType, eventSchemas } from "@qualm/core";
import { z } from "zod";

/** Compiling a schema pays only in a process that logs many events of its type. */
const usesBeforeCompiling = 200;

const checks = new Map<EventType, { schema: z.ZodType; uses: number }>();

/** Throws if the data breaks its type's schema. */
export function checkEvent(type: EventType, data: unknown): void {
  const check = checks.getOrInsertComputed(type, () => ({ schema: eventSchemas[type], uses: 0 }));
  if (++check.uses === usesBeforeCompiling) check.schema = z.compile(check.schema);
  if (!z.validate(check.schema, data)) check.schema.parse(data);
}
