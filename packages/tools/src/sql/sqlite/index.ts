import type { Database } from "../database.ts";
import type { SqliteTarget } from "../target.ts";
import { sqliteCatalogue } from "./catalogue.ts";
import { SqliteProcess } from "./process.ts";
import { sqliteRows } from "./rows.ts";
import { sqliteSession } from "./session.ts";
import { sqliteWatcher } from "./watch.ts";

export async function openSqlite({ path, folder }: SqliteTarget, signal: AbortSignal | undefined): Promise<Database> {
  const sqlite = new SqliteProcess(signal);
  try {
    await sqlite.ask({ open: path, folder });
  } catch (error) {
    await sqlite.release();
    throw error;
  }
  return { ...sqliteSession(sqlite), ...sqliteCatalogue(sqlite), ...sqliteRows(sqlite), ...sqliteWatcher(sqlite) };
}
