import type { Json } from "@qualm/core";
import pg from "pg";
import type { Lock, Result, Session } from "../database.ts";
import { Allowance, outputLimit } from "../limits.ts";
import { nameColumns } from "../output.ts";
import { qualified, type Row } from "../table.ts";
import type { Connection } from "./connection.ts";
import { parserFor, toParameter } from "./values.ts";

/** Under these, a value has one spelling, which reads back exactly in any session. */
const exactFormats = {
  DateStyle: "ISO",
  IntervalStyle: "postgres",
  TimeZone: "UTC",
  extra_float_digits: "3",
  bytea_output: "hex",
  client_encoding: "UTF8",
};

async function execute(connection: Connection, text: string, params: Json[] = []): Promise<Result> {
  const allowance = new Allowance(outputLimit);
  const kept: Row[] = [];
  let count = 0;
  const { fields, rowCount } = await connection.stream(text, params.map(toParameter), (row) => {
    count++;
    if (allowance.admits(row)) kept.push(row);
  });
  const parsers = fields.map(({ dataTypeID }) => parserFor(dataTypeID));
  const values = kept.map((row) => parsers.map((parse, index) => (row[index] == null ? null : parse(row[index]))));
  const rows = nameColumns(
    fields.map(({ name }) => name),
    values,
  );
  return { rows, rowCount: rowCount ?? count, ...(count > kept.length && { truncated: true }) };
}

function lockStatement({ id, isExclusive }: Lock): string {
  return `LOCK TABLE ONLY ${qualified(id)} IN ${isExclusive ? "" : "ROW "}EXCLUSIVE MODE`;
}

export function postgresSession(connection: Connection): Session {
  const names = Object.keys(exactFormats);
  const useFormats = (values: readonly string[]): Promise<unknown> =>
    connection.select(
      "SELECT set_config(name, value, true) FROM unnest($1::text[], $2::text[]) AS s(name, value)",
      names,
      values,
    );
  /** Set once a transaction has begun: the caller's statements still run under the session's own formats. */
  let ownFormats: string[] | undefined;
  return {
    async execute(text, params) {
      if (ownFormats) await useFormats(ownFormats);
      const result = await execute(connection, text, params);
      if (ownFormats) await useFormats(Object.values(exactFormats));
      return result;
    },
    run: (text) => connection.select(text),
    async forbidWrites() {
      await connection.select("SET default_transaction_read_only = on");
    },
    async begin(locks, purpose) {
      // One snapshot for the whole transaction. It is taken by the first query, so the locks come before that.
      await connection.select("BEGIN ISOLATION LEVEL REPEATABLE READ");
      // A step has its abort signal, and an undo has none.
      if (purpose === "undo") await connection.select("SET LOCAL lock_timeout = '30s'");
      for (const lock of locks) await connection.select(lockStatement(lock));
      ownFormats = (await connection.select("SELECT current_setting(unnest($1::text[]))", names)).flat();
      await useFormats(Object.values(exactFormats));
    },
    isContention: (error) => error instanceof pg.DatabaseError && (error.code === "40001" || error.code === "40P01"),
    isRefusal: (error) => error instanceof pg.DatabaseError && !/^(08|57P)/.test(error.code ?? ""),
    transactionName: async () => String(await connection.value("SELECT pg_current_xact_id()")),
    fateOf: (transaction) =>
      connection.value("SELECT pg_xact_status($1)", transaction) as ReturnType<Session["fateOf"]>,
    [Symbol.asyncDispose]: () => connection.close(),
  };
}
