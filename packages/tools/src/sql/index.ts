import type { Tool } from "@qualm/core";
import { assess } from "./assess.ts";
import { type SqlCapture, startCapture } from "./capture.ts";
import { outputLimit } from "./limits.ts";
import { type SqlArgs, sqlArgsSchema } from "./query.ts";
import { run } from "./run.ts";
import { undo } from "./undo.ts";

export const sqlTool: Tool<SqlArgs> = {
  name: "sql",
  description: `Runs SQL on Postgres or SQLite and returns {rows, rowCount}, with at most ${outputLimit.rows} rows. Changes to rows and tables are captured, so they can be undone.`,
  schema: sqlArgsSchema,
  codeArgs: { query: "params" },
  assess,
  capture: startCapture,
  run: (_args, context) => run(context),
  undo: (capture, context) => undo(capture as SqlCapture, context),
};
