import { type Json, jsonSchema } from "@qualm/core";
import { z } from "zod";
import type { EventLog } from "./event-log.ts";

/** One line of an export. `line` and `lines` make a cut-off or thinned-out file show. */
export const exportedEventSchema = z.strictObject({
  line: z.int(),
  lines: z.int(),
  stream: z.string(),
  version: z.int(),
  type: z.string(),
  schema: z.int(),
  at: z.number(),
  data: jsonSchema,
  sealed: z.string().optional(),
  hash: z.string(),
});
export type ExportedEvent = z.infer<typeof exportedEventSchema>;

/** The log, or one stream of it, as it stands now: in commit order, with long values whole and secrets redacted. */
export async function* exportEvents(log: EventLog, onlyStream?: string): AsyncGenerator<ExportedEvent> {
  const lengths =
    onlyStream === undefined
      ? await log.streamLengths()
      : new Map([[onlyStream, (await log.head(onlyStream)).version]]);
  const lines = [...lengths.values()].reduce((sum, length) => sum + length, 0);
  let line = 0;
  for await (const row of log.rows({ stream: onlyStream })) {
    if (line === lines) return;
    const { stream, version, type, schema, at, sealed, hash } = row;
    const data: Json = await log.dataOf(row);
    yield { line: ++line, lines, stream, version, type, schema, at, data, sealed: sealed ?? undefined, hash };
  }
}
