import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { BoundedMap } from "@qualm/core";
import { Kysely, type SqliteDatabase, SqliteDialect } from "kysely";
import Sqlite from "libsql";
import { commonTables } from "./common-tables.ts";
import type { Database } from "./tables.ts";

const mostStatementsKept = 200;
const mostWalBytesLeft = 512 * 1024;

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
  const connection = new Sqlite(path);
  connection.exec(`pragma busy_timeout = ${busyTimeoutMs}`);
  await useWriteAheadLog(connection, busyTimeoutMs);
  connection.exec("pragma synchronous = full; pragma secure_delete = on");
  return {
    queries: new Kysely({ dialect: new SqliteDialect({ database: reusingStatements(connection, path) }) }),
    isServer: false,
    migrations,
    beginMigration: ["begin immediate"],
    scrub: "pragma wal_checkpoint(truncate)",
    isUniqueViolation: (error) => codeOf(error) === "SQLITE_CONSTRAINT_UNIQUE",
  };
}

// When two processes switch a new file to WAL at once, SQLite fails one of them without waiting.
async function useWriteAheadLog(connection: Sqlite.Database, busyTimeoutMs: number): Promise<void> {
  for (const deadline = Date.now() + busyTimeoutMs; ; await sleep(10)) {
    try {
      connection.exec("pragma journal_mode = wal");
      return;
    } catch (error) {
      if (!codeOf(error)?.startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
    }
  }
}

// Kysely prepares a statement for every query, which costs more than running it.
function reusingStatements(connection: Sqlite.Database, path: string): SqliteDatabase {
  const statements = new BoundedMap<ReturnType<SqliteDatabase["prepare"]>>(mostStatementsKept);
  return {
    close: () => close(connection, path),
    prepare(sql) {
      const statement = statements.get(sql) ?? connection.prepare<unknown[]>(sql);
      statements.set(sql, statement);
      return statement;
    },
  };
}

// libsql keeps the file open while any statement lives, so SQLite never makes its closing checkpoint. Short processes
// would then each read a longer write-ahead log than the last.
function close(connection: Sqlite.Database, path: string): void {
  const walBytes = statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  if (walBytes > mostWalBytesLeft) connection.exec("pragma busy_timeout = 0; pragma wal_checkpoint(truncate)");
  connection.close();
}

function codeOf(error: unknown): string | undefined {
  return (error as { code?: string }).code;
}
