import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defaultPolicy, type Json, type Place } from "@qualm/core";
import { sqlEffects } from "@qualm/effects";
import { sqlTool } from "@qualm/tools";
import { type Figure, percentile, timeEach } from "./figure.ts";

const record = async (): Promise<void> => {};

async function step(place: Place, query: string, capture?: boolean): Promise<Json> {
  const args = { database: "bench.db", query, capture };
  const assessment = await sqlTool.assess(args, { ...place, mayContact: true });
  const context = { ...place, assessment, idempotencyKey: "bench", signal: new AbortController().signal };
  const outcome = await sqlTool.run(args, { ...context, capture: await sqlTool.capture?.(args, context), record });
  if (!outcome.ok) throw new Error(outcome.error);
  return outcome.capture ?? null;
}

async function median(name: string, times: number, work: (index: number) => unknown): Promise<Figure> {
  return { case: name, value: percentile(await timeEach(times, work), 0.5), unit: "ms" };
}

export async function measure(): Promise<Figure[]> {
  const workspace = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const place: Place = {
    workspace,
    home: join(workspace, "state"),
    env: {},
    captureKey: () => Buffer.alloc(32),
    guarded: [],
    policy: defaultPolicy,
  };
  const database = { resource: "postgres://db/shop", dialect: "postgres" } as const;
  try {
    await step(
      place,
      `create table t (id integer primary key, body text);
       with recursive n(i) as (select 1 union all select i + 1 from n where i < 1000000) insert into t select i, 'row ' || i from n`,
      false,
    );
    return [
      await median("Price one SQL statement", 500, (index) =>
        sqlEffects(`delete from t where id = ${index}`, database),
      ),
      await median("Captured one-row update, SQLite table of 1,000,000 rows", 20, (index) =>
        step(place, `update t set body = 'changed' where id = ${index + 1}`),
      ),
      await median("Captured delete of 40,000 SQLite rows, and its undo", 1, async () => {
        const capture = await step(place, "delete from t where id <= 40000");
        const undone = await sqlTool.undo?.(capture, {
          ...place,
          interrupted: false,
          dryRun: false,
          force: false,
          record,
        });
        if (undone?.restored.length !== 1) throw new Error("The delete was not undone.");
      }),
    ];
  } finally {
    rmSync(workspace, { recursive: true });
  }
}
