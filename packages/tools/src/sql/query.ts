import { InputError, type Json, jsonSchema } from "@qualm/core";
import { readSql, type SqlDialect, type SqlStatement } from "@qualm/effects";
import { z } from "zod";

export const sqlArgsSchema = z.strictObject({
  database: z
    .string()
    .min(1)
    .describe("A postgres:// URL, the path of a SQLite file, or env:NAME for a variable that holds either"),
  query: z
    .string()
    .min(1)
    .describe("SQL. Several statements run in one transaction, and the last one's rows are returned"),
  params: z
    .array(jsonSchema)
    .optional()
    .describe("Values for $1, $2… (in SQLite also for ?). Bytes are written as {base64}"),
  capture: z.boolean().optional().describe("false runs a change without capturing it, which needs approval"),
});
export type SqlArgs = z.infer<typeof sqlArgsSchema>;

export interface Query {
  text: string;
  params: Json[] | undefined;
  /** Harmless settings that open the text. They are run on every connection that works for it. */
  settings: string[];
  /** The rest, without a plain BEGIN and COMMIT round it, which the tool supplies anyway. */
  statements: SqlStatement[];
}

export async function readQuery({ query: text, params }: SqlArgs, dialect: SqlDialect): Promise<Query> {
  const all = await readSql(text, dialect);
  if (all.length === 0) throw new InputError("The query holds no statement.");
  const start = Math.max(
    0,
    all.findIndex(({ steers, findings }) => steers !== "setting" || findings.length > 0),
  );
  const rest = all.slice(start);
  const inner = rest.slice(1, -1);
  const isWrapped =
    rest[0]?.steers === "begin" && rest.at(-1)?.steers === "commit" && inner.every(({ steers }) => !steers);
  const statements = isWrapped ? inner : rest;
  if (params?.length && statements.length > 1) {
    throw new InputError("params go with a single statement. Make a step of each statement.");
  }
  return { text, params, settings: all.slice(0, start).map((setting) => setting.text), statements };
}
