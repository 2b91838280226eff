import { existsSync } from "node:fs";
import type { StepContext } from "@qualm/core";
import type { Plan } from "./assess.ts";
import type { Database, Result } from "./database.ts";
import { captureLimit, describeLimit, NotCapturable } from "./limits.ts";
import type { Query, SqlArgs } from "./query.ts";
import { type Reached, survey } from "./scope.ts";
import { qualified, type TableChange } from "./table.ts";
import { connect } from "./target.ts";
import { inTransaction } from "./transaction.ts";

export type SqlCapture = {
  /** As the call wrote it, so that a password kept in a variable stays there. */
  database: string;
  resource: string;
  settings: string[];
  changes: TableChange[];
  /** Rows whose foreign key already led nowhere. Undo may bring those back, and no others. */
  orphans?: string[];
  /** The transaction, for as long as it is not known to have committed. */
  pending?: string;
};

/** The result of the last statement that does not merely steer the session. */
export async function executeAll(database: Database, { statements, params }: Query): Promise<Result> {
  let last: Result = { rows: [], rowCount: 0 };
  for (const { text, steers } of statements) {
    const result = await database.execute(text, params);
    if (!steers) last = result;
  }
  return last;
}

async function countRows(database: Database, scope: readonly Reached[], mostInEach: number): Promise<number> {
  let total = 0;
  for (const { id } of scope.filter(({ exists }) => exists)) {
    const text = `SELECT count(*) AS total FROM (SELECT 1 FROM ${qualified(id)} LIMIT ${mostInEach}) AS first_rows`;
    total += Number((await database.execute(text)).rows[0]?.total);
  }
  return total;
}

/** Only running a WHERE tells how many rows it picks, so on large tables it is run once and rolled back. */
async function isTooLarge({ target, query, findings }: Plan, { policy, signal }: StepContext): Promise<boolean> {
  const picksRows = findings.some(({ operation }) => operation === "update" || operation === "delete");
  if (!picksRows || (target.dialect === "sqlite" && !existsSync(target.path))) return false;
  const limit = captureLimit(policy);
  await using database = await connect(target, query.settings, signal);
  const reach = (): Promise<Reached[]> => survey(database, findings, query.text);
  if ((await countRows(database, await reach(), limit.rows + 1)) <= limit.rows) return false;
  return await inTransaction(database, "step", reach, async (scope) => {
    if (scope.some(({ obstacle }) => obstacle)) return false;
    const before = await database.countChanges();
    await executeAll(database, query);
    return (await database.countChanges()) - before > limit.rows;
  });
}

/** An empty capture, which `run` fills inside the transaction. Throws if the changes would not fit. */
export async function startCapture({ database }: SqlArgs, context: StepContext): Promise<SqlCapture | undefined> {
  const plan = context.assessment.notes as Plan;
  if (plan.mode !== "captured") return undefined;
  // Whatever else goes wrong here goes wrong in `run` too, which reports it as the step's own failure.
  if (await isTooLarge(plan, context).catch(() => false)) {
    throw new NotCapturable(describeLimit(captureLimit(context.policy)));
  }
  return { database, resource: plan.target.resource, settings: plan.query.settings, changes: [] };
}
