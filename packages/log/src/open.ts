import { migrate } from "./database/migrate.ts";
import { EventLog } from "./event-log.ts";
import { Vault } from "./vault.ts";

export interface LogOptions {
  /** A Postgres URL, or the path of a SQLite file. */
  location: { url: string } | { path: string; patienceMs?: number };
  /** The text from which the key for secrets and the key for signing are derived. Without it, the log can only be read, redacted. */
  fetchKey?(): string;
  /** Values to encrypt wherever they turn up. */
  knownSecrets?: readonly string[];
}

export async function openLog({ location, fetchKey, knownSecrets = [] }: LogOptions): Promise<EventLog> {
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
  return new EventLog(database, fetchKey && new Vault(fetchKey), knownSecrets);
}
