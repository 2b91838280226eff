import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Json, Place, UndoContext } from "@qualm/core";
import pg from "pg";
import { onTestFinished } from "vitest";
import { makeWorld } from "../../testing/world.ts";
import { sqlTool } from "../index.ts";
import type { SqlArgs } from "../query.ts";

/** A real database, with a way round the tool to change it and to dump it. */
export interface Bench {
  place: Place;
  database: string;
  exec(text: string): Promise<void>;
  dump(): string;
}

export async function sqliteBench(schema: string): Promise<Bench> {
  const place = makeWorld();
  const direct = new DatabaseSync(join(place.workspace, "app.db"), {
    returnArrays: true,
    enableDoubleQuotedStringLiterals: true,
  });
  direct.exec("PRAGMA synchronous = OFF");
  direct.exec(schema);
  const all = (text: string) => direct.prepare(text).all() as string[][];
  const rowsOf = (name: string, text: string) => {
    const columns = all(`SELECT name FROM pragma_table_xinfo('${name}')`).flat();
    const cells = [...columns, ...(/without rowid|sqlite_sequence/i.test(text) ? [] : ["rowid"])];
    return all(
      `SELECT ${cells.map((cell) => `typeof(${cell}) || iif(typeof(${cell}) = 'real', quote(${cell}), '') || hex(${cell})`)} FROM ${name}`,
    ).sort();
  };
  const dump = () =>
    all("SELECT type, name, sql FROM sqlite_schema ORDER BY name")
      .flatMap(([type, name = "", text = ""]) => [text, ...(type === "table" ? rowsOf(name, text) : [])])
      .join("\n");
  return { place, database: "app.db", exec: async (text) => void direct.exec(text), dump };
}

export async function postgresBench(database: string, schema: string): Promise<Bench> {
  const direct = new pg.Client(database);
  await direct.connect();
  onTestFinished(() => direct.end());
  await direct.query(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; ${schema}`);
  const dump = () =>
    execFileSync("pg_dump", [database], { encoding: "utf8", maxBuffer: 2 ** 28 })
      .replace(/^\\(un)?restrict .*$/gm, "")
      .replace(/(?<=FROM stdin;\n)[\s\S]*?(?=^\\\.$)/gm, (rows) => rows.split("\n").sort().join("\n"));
  return { place: makeWorld(), database, exec: async (text) => void (await direct.query(text)), dump };
}

export async function assess({ place, database }: Pick<Bench, "place" | "database">, query: string, mayContact = true) {
  return (await sqlTool.assess({ database, query }, { ...place, mayContact })).effects;
}

interface Options extends Partial<SqlArgs> {
  signal?: AbortSignal;
  /** Runs between the capture's recording and the commit. */
  onRecord?(): unknown;
}

/** What the runtime does with a step. `recorded` is what a crash would leave in the log. */
export async function perform({ place, database }: Bench, query: string, options: Options = {}) {
  const { signal = new AbortController().signal, onRecord, ...rest } = options;
  const args = { database, query, ...rest };
  const assessment = await sqlTool.assess(args, { ...place, mayContact: true });
  const context = { ...place, assessment, idempotencyKey: "key", signal };
  const logged = (value: unknown): Json => JSON.parse(JSON.stringify(value ?? null));
  const capture = await sqlTool.capture?.(args, context);
  let recorded = logged(capture);
  const record = async (value: Json) => {
    recorded = logged(value);
    await onRecord?.();
  };
  const outcome = await sqlTool.run(args, { ...context, capture, record });
  return { ...outcome, effects: assessment.effects, capture: logged(outcome.capture), recorded };
}

export async function undo({ place }: Bench, capture: Json, options: Partial<UndoContext> = {}) {
  const defaults = { interrupted: false, dryRun: false, force: false, record: async () => {} };
  return await sqlTool.undo?.(capture, { ...place, ...defaults, ...options });
}
