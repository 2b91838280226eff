import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { BoundedMap } from "@qualm/core";
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement } from "kysely";
import { commonTables } from "./common-tables.ts";
import { sqliteFaultOf } from "./sqlite-fault.ts";
import type { Database } from "./tables.ts";

const mostStatementsKept = 200;

const migrations = [
  [
    ...commonTables("integer primary key", "text"),
    `create trigger qualm_track_heads after insert on qualm_events begin
      insert into qualm_heads values (new.stream, new.version, new.type)
      on conflict (stream) do update set version = excluded.version, type = excluded.type;
    end`,
  ],
];

export async function openSqlite(path: string, busyTimeoutMs = 30_000): Promise<Database> {
  const connection = new DatabaseSync(path, { timeout: busyTimeoutMs });
  await useWriteAheadLog(connection, busyTimeoutMs);
  connection.exec("pragma synchronous = full; pragma secure_delete = on; pragma temp_store = memory");
  return {
    queries: new Kysely({ dialect: new SqliteDialect({ database: reusingStatements(connection) }) }),
    isServer: false,
    migrations,
    beginMigration: ["begin immediate"],
    scrub: "pragma wal_checkpoint(truncate)",
    isUniqueViolation: (error) => sqliteFaultOf(error) === "duplicate",
  };
}

// When two processes switch a new file to WAL at once, SQLite fails one of them without waiting.
async function useWriteAheadLog(connection: DatabaseSync, busyTimeoutMs: number): Promise<void> {
  for (const deadline = Date.now() + busyTimeoutMs; ; await sleep(10)) {
    try {
      connection.exec("pragma journal_mode = wal");
      return;
    } catch (error) {
      if (sqliteFaultOf(error) !== "busy" || Date.now() > deadline) throw error;
    }
  }
}

// Kysely prepares a statement for every query, which costs more than running it.
function reusingStatements(connection: DatabaseSync): SqliteDatabase {
  const statements = new BoundedMap<SqliteStatement>(mostStatementsKept);
  return {
    close: () => connection.close(),
    get inTransaction() {
      return connection.isTransaction;
    },
    prepare: (sql) => statements.getOrInsertComputed(sql, () => forKysely(connection.prepare(sql))),
  };
}

function forKysely(statement: StatementSync): SqliteStatement {
  return {
    reader: statement.columns().length > 0,
    all: (values) => statement.all(...(values as SQLInputValue[])),
    run: (values) => statement.run(...(values as SQLInputValue[])),
    iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
  };
}
