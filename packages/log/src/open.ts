import { migrate } from "./database/migrate.ts";
import type { Database } from "./database/tables.ts";
import { EventLog } from "./event-log.ts";
import { Vault } from "./vault.ts";

/** A Postgres URL, or the path of a SQLite file. */
export type LogLocation = { url: string } | { path: string; patienceMs?: number };

export interface LogOptions {
  location: LogLocation;
  /** The text from which the key for secrets and the key for signing are derived. Without it, the log can only be read, redacted. */
  fetchKey?(): string;
  /** Values to encrypt wherever they turn up. */
  knownSecrets?: readonly string[];
}

export async function openLog({ location, fetchKey, knownSecrets = [] }: LogOptions): Promise<EventLog> {
  return new EventLog(await openDatabase(location), fetchKey && new Vault(fetchKey), knownSecrets);
}

export async function openDatabase(location: LogLocation): Promise<Database> {
  const database =
    "url" in location
      ? (await import("./database/postgres.ts")).openPostgres(location.url)
      : await (await import("./database/sqlite.ts")).openSqlite(location.path, location.patienceMs);
  try {
    await migrate(database);
  } catch (error) {
    await database.queries.destroy();
    throw error;
  }
  return database;
}
