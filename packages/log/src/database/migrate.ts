import { sql } from "kysely";
import type { Database, Queries } from "./tables.ts";

/** Brings the tables up to date. Any number of processes may do so at once. */
export async function migrate({ queries, migrations, beginMigration }: Database): Promise<void> {
  await queries.connection().execute(async (connection) => {
    // A missing table is the usual cause of a failure here. Any other shows again below.
    if ((await appliedCount(connection).catch(() => 0)) === migrations.length) return;

    const run = (statement: string): Promise<unknown> => sql.raw(statement).execute(connection);
    for (const statement of beginMigration) await run(statement);
    try {
      await run("create table if not exists qualm_migrations (version integer primary key)");
      const applied = await appliedCount(connection);
      if (applied > migrations.length) {
        throw new Error(`The log has format ${applied}, and this Qualm reads up to ${migrations.length}. Upgrade it.`);
      }
      for (const [index, statements] of migrations.entries()) {
        if (index < applied) continue;
        for (const statement of statements) await run(statement);
        await connection
          .insertInto("qualm_migrations")
          .values({ version: index + 1 })
          .execute();
      }
      await run("commit");
    } catch (error) {
      await run("rollback");
      throw error;
    }
  });
}

async function appliedCount(queries: Queries): Promise<number> {
  return (await queries.selectFrom("qualm_migrations").select("version").execute()).length;
}
