import { sqlEffects } from "@qualm/effects";
import { sqlTool } from "@qualm/tools";
import { bareStep, bareUndo, capturedStep, inScratchPlace } from "./bare-step.ts";
import { type Figure, medianMs } from "./figure.ts";

const database = "bench.db";
const fillTable = `create table t (id integer primary key, body text);
  with recursive n(i) as (select 1 union all select i + 1 from n where i < 1000000) insert into t select i, 'row ' || i from n`;

export function measure(): Promise<Figure[]> {
  return inScratchPlace(async (place) => {
    await bareStep(sqlTool, { database, query: fillTable, capture: false }, place);
    return [
      await medianMs("Price one SQL statement", 500, (index) =>
        sqlEffects(`delete from t where id = ${index}`, { resource: "postgres://db/shop", dialect: "postgres" }),
      ),
      await medianMs("Captured one-row update, SQLite table of 1,000,000 rows", 20, (index) =>
        capturedStep(sqlTool, { database, query: `update t set body = 'changed' where id = ${index + 1}` }, place),
      ),
      await medianMs("Captured delete of 40,000 SQLite rows, and its undo", 1, async () => {
        const capture = await capturedStep(sqlTool, { database, query: "delete from t where id <= 40000" }, place);
        await bareUndo(sqlTool, capture, place);
      }),
    ];
  });
}
