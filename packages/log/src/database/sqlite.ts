import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, type SqliteDatabase, SqliteDialect } from "kysely";
import Sqlite from "libsql";
import { commonTables } from "./common-tables.ts";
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
  const connection = new Sqlite(path);
  connection.exec(`pragma busy_timeout = ${busyTimeoutMs}`);
  await useWriteAheadLog(connection, busyTimeoutMs);
  connection.exec("pragma synchronous = full; pragma secure_delete = on");
  return {
    queries: new Kysely({ dialect: new SqliteDialect({ database: reusingStatements(connection) }) }),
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
function reusingStatements(connection: Sqlite.Database): SqliteDatabase {
  const statements = new Map<string, ReturnType<SqliteDatabase["prepare"]>>();
  return {
    close: () => connection.close(),
    prepare(sql) {
      if (statements.size >= mostStatementsKept) statements.clear();
      const statement = statements.get(sql) ?? connection.prepare<unknown[]>(sql);
      statements.set(sql, statement);
      return statement;
    },
  };
}

function codeOf(error: unknown): string | undefined {
  return (error as { code?: string }).code;
}
