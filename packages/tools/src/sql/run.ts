import { existsSync } from "node:fs";
import { messageOf, type Outcome, type RunContext } from "@qualm/core";
import type { Plan } from "./assess.ts";
import { executeAll, type SqlCapture } from "./capture.ts";
import type { Database, Result } from "./database.ts";
import { captureLimit, NotCapturable } from "./limits.ts";
import { survey } from "./scope.ts";
import { connect } from "./target.ts";
import { inTransaction, observe } from "./transaction.ts";

function failure(error: unknown, isUntouched: boolean): Outcome {
  const message =
    error instanceof NotCapturable
      ? `Nothing was changed, because ${error.message}. Narrow the query, or set capture: false and have it approved.`
      : messageOf(error);
  return { ok: false, output: null, error: message.replace(/\s+/g, " "), untouched: isUntouched };
}

/** The capture is taken inside the statements' own transaction, and is in the log before that commits. */
async function runCaptured(database: Database, { query, findings }: Plan, context: RunContext): Promise<Outcome> {
  const empty = context.capture as SqlCapture;
  let isCommitting = false;
  try {
    return await inTransaction(
      database,
      "step",
      () => survey(database, findings, query.text),
      async (scope) => {
        const obstacle = scope.find((reached) => reached.obstacle)?.obstacle;
        if (obstacle) throw new NotCapturable(obstacle);
        const losingRows = scope.filter(({ operations }) => operations.some((each) => each !== "insert"));
        const orphans = await database.orphans(losingRows.map(({ id }) => id));
        let output: Result | null = null;
        const changes = await observe(database, scope, captureLimit(context.policy), async () => {
          output = await executeAll(database, query);
        });
        const capture: SqlCapture = { ...empty, changes, orphans };
        await context.record({ ...capture, pending: await database.transactionName() });
        context.signal.throwIfAborted();
        isCommitting = true;
        await database.run("COMMIT");
        return { ok: true, output, capture };
      },
    );
  } catch (error) {
    // A COMMIT that got no answer may have happened. The recorded capture stands, and undo will find out.
    if (isCommitting && !database.isRefusal(error)) return failure(error, false);
    return { ...failure(error, true), capture: empty };
  }
}

async function runPlainly(database: Database, { query, mode, findings, target }: Plan): Promise<Outcome> {
  // One statement is atomic by itself, and some, such as VACUUM, refuse to run in a transaction.
  const isOwnMaster = query.statements.some(({ steers }) => steers) || findings.some(({ file }) => file);
  const isWrapped = !isOwnMaster && query.statements.length > 1;
  try {
    if (mode === "read") await database.forbidWrites();
    if (isWrapped) await database.run("BEGIN");
    const output = await executeAll(database, query);
    if (isWrapped) await database.run("COMMIT");
    return { ok: true, output };
  } catch (error) {
    // SQLite's OR FAIL keeps the rows that came before the error.
    const isAtomic = isWrapped || (!isOwnMaster && target.dialect === "postgres");
    const isKnown = findings.every(({ verb }) => verb !== "unknown");
    return failure(error, mode === "read" || (isAtomic && isKnown && database.isRefusal(error)));
  }
}

export async function run(context: RunContext): Promise<Outcome> {
  const plan = context.assessment.notes as Plan;
  const { target, query, findings } = plan;
  const mayCreateFile = findings.some(({ operation }) => operation === "create");
  if (target.dialect === "sqlite" && !mayCreateFile && !existsSync(target.path)) {
    return failure(`There is no SQLite database at ${target.path}.`, true);
  }
  let opened: Database;
  try {
    opened = await connect(target, query.settings, context.signal);
  } catch (error) {
    return failure(error, true);
  }
  await using database = opened;
  const isCaptured = plan.mode === "captured" && context.capture !== undefined;
  return await (isCaptured ? runCaptured(database, plan, context) : runPlainly(database, plan));
}
