import { existsSync } from "node:fs";
import { messageOf, type Refusal, type UndoContext, type Undone } from "@qualm/core";
import { tableResource } from "@qualm/effects";
import type { SqlCapture } from "./capture.ts";
import type { Database } from "./database.ts";
import { diffOf } from "./diff.ts";
import { captureLimit, NotCapturable, type Size } from "./limits.ts";
import { restore } from "./restore.ts";
import { type Intent, type Reached, survey } from "./scope.ts";
import { byIdentity, identityOf, isRebuilt, isSame, type TableChange, type TableId } from "./table.ts";
import { connect, resolveTarget } from "./target.ts";
import { inTransaction, observe } from "./transaction.ts";
import { CannotUndo, hasWork, nameRow, planRestoration, type Restoration } from "./undo-plan.ts";

const mostNamed = 20;
const nothing: Undone = { restored: [], refused: [] };

function intentsOf(change: TableChange): Intent[] {
  const { id: table, before, removed, added } = change;
  if (isRebuilt(change)) return [{ table, operation: "alter" }];
  const intents: Intent[] = before?.definition ? [{ table, operation: "index" }] : [];
  if (removed.length > 0 || intents.length === 0) intents.push({ table, operation: "insert" });
  if (added.length > 0) intents.push({ table, operation: "update" }, { table, operation: "delete" });
  return intents;
}

/** Rows that the undo changed without meaning to: later ones, which a cascade took along. */
function bystanders(done: TableChange, restorations: readonly Restoration[]): string[] {
  const table = done.before;
  const { rebuilds, edit } = restorations.find(({ change }) => isSame(change.id, done.id)) ?? {};
  if (!table || rebuilds) return [];
  const meant = byIdentity(table, [...(edit?.removed ?? []), ...(edit?.added ?? [])]);
  return done.removed
    .filter((row) => !meant.has(identityOf(table, row)))
    .map((row) => `${nameRow(table, row)} has come to depend on the step since`);
}

function refusals(resource: string, reasons: readonly string[]): Refusal[] {
  const rest = reasons.length > mostNamed ? [`and so have ${reasons.length - mostNamed} more`] : [];
  return [...reasons.slice(0, mostNamed), ...rest].map((reason) => ({ resource, reason }));
}

async function planAll(database: Database, changes: readonly TableChange[], limit: Size): Promise<Restoration[]> {
  const restorations: Restoration[] = [];
  for (const change of changes) restorations.push(await planRestoration(database, change, limit));
  return restorations;
}

/** The undo is observed like a step, which yields its diff, its side effects and the capture of what it displaces. */
async function takeBack(
  database: Database,
  scope: Reached[],
  capture: SqlCapture,
  context: UndoContext,
): Promise<Undone> {
  const limit = captureLimit(context.policy);
  const resourceOf = (id: TableId): string => tableResource(capture.resource, id);
  const restorations = await planAll(database, capture.changes, limit);
  const needed = restorations.filter(hasWork);
  // With nothing to do and nothing back yet, the step may still have moved a counter.
  const isPartlyBack = restorations.some((restoration) => restoration.isPartlyBack);
  if (needed.length === 0 && isPartlyBack) return nothing;

  const obstacle = scope.find(
    ({ id, obstacle }) => obstacle && capture.changes.some((change) => isSame(change.id, id)),
  );
  if (obstacle) throw new CannotUndo(obstacle.obstacle);
  const conflicts = needed.flatMap(({ change, conflicts }) => refusals(resourceOf(change.id), conflicts));
  if (conflicts.length > 0 && !context.force) return { restored: [], refused: conflicts };
  if (capture.pending && !context.force && isPartlyBack) {
    throw new CannotUndo("the step was interrupted, and later changes hide whether it committed");
  }

  const ids = scope.map(({ id }) => id);
  const orphans = await database.orphans(ids);
  const visible = scope.filter(({ obstacle }) => !obstacle);
  const done = await observe(database, visible, limit, () => restore(database, restorations));
  const harmed = done.flatMap((change) => refusals(resourceOf(change.id), bystanders(change, restorations)));
  if (harmed.length > 0 && !context.force) return { restored: [], refused: harmed };
  const known = new Set([...orphans, ...(capture.orphans ?? [])]);
  const stranded = (await database.orphans(ids)).filter((orphan) => !known.has(orphan));
  if (stranded.length > 0) return { restored: [], refused: refusals(capture.resource, stranded) };
  const wrong = (
    await planAll(
      database,
      needed.map(({ change }) => change),
      limit,
    )
  ).find(hasWork);
  if (wrong) throw new CannotUndo(`${wrong.change.id.name} did not come back exactly, so it was left as it is`);

  const restored = needed.map(({ change }) => resourceOf(change.id));
  if (context.dryRun) return { restored, refused: [], diff: done.map(diffOf).join("") };
  if (context.force && (conflicts.length + harmed.length > 0 || capture.pending)) {
    await context.record({ ...capture, changes: done, orphans, pending: await database.transactionName() });
  }
  await database.run("COMMIT");
  return { restored, refused: [] };
}

async function undoOn(database: Database, capture: SqlCapture, context: UndoContext): Promise<Undone> {
  const fate = capture.pending ? await database.fateOf(capture.pending) : "committed";
  if (fate === "aborted") return nothing;
  if (fate === "in progress") throw new CannotUndo("the step's transaction is still open");
  const settled = fate === "committed" ? { ...capture, pending: undefined } : capture;
  const intents = capture.changes.flatMap(intentsOf);
  return inTransaction(
    database,
    "undo",
    () => survey(database, intents, ""),
    (scope) => takeBack(database, scope, settled, context),
  );
}

export async function undo(capture: SqlCapture, context: UndoContext): Promise<Undone> {
  if (capture.changes.length === 0) return nothing;
  const { resource } = capture;
  const refuse = (reason: string): Undone => ({ restored: [], refused: [{ resource, reason }] });
  const target = resolveTarget(capture.database, context);
  if (target.resource !== resource) return refuse(`its name now leads to ${target.resource}`);
  if (target.dialect === "sqlite" && !existsSync(target.path)) return refuse("the database is gone");
  await using database = await connect(target, capture.settings, undefined, "undo");
  try {
    return await undoOn(database, capture, context);
  } catch (error) {
    // A lost connection is thrown, so that the undo is tried again.
    if (error instanceof CannotUndo || error instanceof NotCapturable || database.isRefusal(error))
      return refuse(messageOf(error));
    throw error;
  }
}
