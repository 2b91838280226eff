import { erasureStream, jsonSchema, policyStream, runStream } from "@qualm/core";
import { z } from "zod";
import type { EventLog } from "./event-log.ts";
import type { RowFilter } from "./store.ts";

/** One line of an export. `line` and `lines` make a cut-off or thinned-out file show. */
export const exportedEventSchema = z.strictObject({
  line: z.int(),
  lines: z.int(),
  /** Set in the export of one run. */
  partial: z.literal(true).optional(),
  stream: z.string(),
  version: z.int(),
  type: z.string(),
  schema: z.int(),
  at: z.number(),
  data: jsonSchema,
  salt: z.string(),
  sealed: z.string().optional(),
  erased: z.string().optional(),
  hash: z.string(),
});
export type ExportedEvent = z.infer<typeof exportedEventSchema>;

/**
 * The log as it stands now, in commit order, with long values whole and secrets redacted. For one run, it is the run and
 * those below it, with what their replay and their verification need: the policy's versions and the records of erasure.
 */
export async function* exportEvents(log: EventLog, run?: string): AsyncGenerator<ExportedEvent> {
  const lengths = await (run === undefined ? log.streamLengths() : lengthsFor(log, run));
  const lines = [...lengths.values()].reduce((sum, length) => sum + length, 0);
  const filters: RowFilter[] =
    run === undefined ? [{}] : [...lengths].map(([stream, length]) => ({ stream, before: length + 1 }));
  const partial = run === undefined ? undefined : true;
  let line = 0;
  for (const filter of filters) {
    for await (const rows of log.store.pages(filter)) {
      for (const row of rows) {
        if (++line > lines) return;
        const { stream, version, type, schema, at, hash } = row;
        const { salt, data } = await log.store.bodyOf(row);
        const [sealed, erased] = [row.sealed ?? undefined, row.erased ?? undefined];
        yield { line, lines, partial, stream, version, type, schema, at, data, salt, sealed, erased, hash };
      }
    }
  }
}

async function lengthsFor(log: EventLog, run: string): Promise<Map<string, number>> {
  const family = await log.family(runStream(run));
  const lengths = new Map<string, number>();
  // The policy comes last, so that it has every version that the runs had when they were measured.
  for (const stream of [...family, ...family.map(erasureStream), policyStream]) {
    lengths.set(stream, (await log.head(stream)).version);
  }
  return lengths;
}
