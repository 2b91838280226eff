import type { Database } from "../database.ts";
import type { PostgresTarget } from "../target.ts";
import { postgresCatalogue } from "./catalogue.ts";
import { Connection } from "./connection.ts";
import { postgresRows } from "./rows.ts";
import { postgresSession } from "./session.ts";
import { postgresWatcher } from "./watch.ts";

export async function openPostgres(target: PostgresTarget, signal: AbortSignal | undefined): Promise<Database> {
  const connection = await Connection.open(target, signal);
  return {
    ...postgresSession(connection),
    ...postgresCatalogue(connection),
    ...postgresRows(connection),
    ...postgresWatcher(connection),
  };
}
