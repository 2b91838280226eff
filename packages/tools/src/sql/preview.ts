import { existsSync } from "node:fs";
import { InputError, type Place } from "@qualm/core";
import { assess, type Plan } from "./assess.ts";
import { executeAll } from "./capture.ts";
import { diffOf } from "./diff.ts";
import { captureLimit, NotCapturable } from "./limits.ts";
import type { SqlArgs } from "./query.ts";
import { survey } from "./scope.ts";
import { connect } from "./target.ts";
import { inTransaction, observe } from "./transaction.ts";

/** The rows that a query would change, found in a transaction that is rolled back. */
export async function previewSql(args: SqlArgs, place: Place, signal: AbortSignal): Promise<string> {
  const plan = (await assess(args, { ...place, mayContact: true })).notes as Plan | undefined;
  // What can't be captured may not be taken back by a rollback either.
  if (plan?.mode !== "captured") throw new InputError("Only a query whose changes can be captured can be tried out.");
  const { target, query, findings } = plan;
  if (target.dialect === "sqlite" && !existsSync(target.path))
    throw new InputError(`There is no SQLite database at ${target.path} yet.`);

  await using database = await connect(target, query.settings, signal);
  const changes = await inTransaction(
    database,
    "step",
    () => survey(database, findings, query.text),
    (scope) => {
      const obstacle = scope.find((reached) => reached.obstacle)?.obstacle;
      if (obstacle) throw new NotCapturable(obstacle);
      return observe(database, scope, captureLimit(place.policy), async () => {
        await executeAll(database, query);
      });
    },
  );
  return changes.map(diffOf).join("");
}
