import type { Database, Purpose } from "../database.ts";
import type { SqliteTarget } from "../target.ts";
import { sqliteCatalogue } from "./catalogue.ts";
import { SqliteProcess } from "./process.ts";
import { sqliteRows } from "./rows.ts";
import { sqliteSession } from "./session.ts";
import { sqliteWatcher } from "./watch.ts";

export async function openSqlite(
  { path, folder }: SqliteTarget,
  signal: AbortSignal | undefined,
  purpose: Purpose,
): Promise<Database> {
  const sqlite = new SqliteProcess(signal);
  try {
    // An undo must rebuild a schema that has "strings". In a step they would make a misspelt column match every row.
    await sqlite.ask({ open: path, folder, isLenient: purpose === "undo" });
  } catch (error) {
    await sqlite.release();
    throw error;
  }
  return { ...sqliteSession(sqlite), ...sqliteCatalogue(sqlite), ...sqliteRows(sqlite), ...sqliteWatcher(sqlite) };
}
