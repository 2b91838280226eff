import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import {
  type AssessContext,
  type Assessment,
  type Effect,
  fileResource,
  isWithin,
  messageOf,
  type Place,
} from "@qualm/core";
import { effectOfFinding, type SqlFinding, summariseSqlEffects, tableLabel } from "@qualm/effects";
import type { Database } from "./database.ts";
import { captureLimit, describeLimit, NotCapturable, type Size } from "./limits.ts";
import { type Query, readQuery, type SqlArgs } from "./query.ts";
import { type Reached, survey } from "./scope.ts";
import { connect, isGuardedFile, isGuardedResource, realPath, resolveTarget, type Target } from "./target.ts";

const longestInspectionMs = 30_000;

/** What `assess` hands on to `capture` and `run`. */
export interface Plan {
  target: Target;
  query: Query;
  findings: SqlFinding[];
  mode: "read" | "captured" | "uncaptured";
}

interface Evidence {
  findings: SqlFinding[];
  /** Why the changes can't be captured, as a clause. */
  obstacle?: string;
}

function obstacleInText({ capture }: SqlArgs, target: Target, query: Query, place: Place): string | undefined {
  if (capture === false) return "the call turns capture off";
  if (query.statements.some(({ steers }) => steers)) return "the query steers its own transaction or session";
  const roots = [place.workspace, ...place.policy.files.writable];
  const isOutside = target.dialect === "sqlite" && !roots.some((root) => isWithin(target.path, root));
  return isOutside ? "the database is outside the workspace" : undefined;
}

function isOpaque({ operation, harmless, verb }: SqlFinding): boolean {
  return !operation && !harmless && verb !== "read";
}

function findingsOfFollower({ id, follows, operations }: Reached): SqlFinding[] {
  if (!follows || follows.through === "inheritance") return [];
  const deletes = operations.includes("delete") || operations.includes("truncate");
  const note = `${deletes ? "deletes" : "changes"} rows of ${tableLabel(id)} through ${follows.through}`;
  return [{ verb: deletes ? "delete" : "modify", table: id, operation: follows.does, note }];
}

async function exceedsLimit(database: Database, tables: readonly Reached[], limit: Size): Promise<boolean> {
  const total: Size = { rows: 0, bytes: 0 };
  for (const { id } of tables) {
    const table = await database.describe(id);
    const size = table && (await database.measure(table, limit.rows + 1));
    total.rows += size?.rows ?? 0;
    total.bytes += size?.bytes ?? 0;
    if (total.rows > limit.rows || total.bytes > limit.bytes) return true;
  }
  return false;
}

async function inspect(database: Database, query: Query, written: SqlFinding[], limit: Size): Promise<Evidence> {
  await database.forbidWrites();
  const findings: SqlFinding[] = [];
  for (const finding of written) {
    if (!finding.calls || !(await database.isPure(finding.calls))) findings.push(finding);
  }
  const scope = await survey(database, findings, query.text);
  const swept = findings.filter(({ everyRow }) => everyRow).map(({ table }) => table?.name.toLowerCase());
  const readWhole = scope.filter(({ id, extent }) => extent === "whole" || swept.includes(id.name.toLowerCase()));
  const obstacle =
    scope.find((reached) => reached.obstacle)?.obstacle ??
    ((await exceedsLimit(database, readWhole, limit)) ? describeLimit(limit) : undefined);
  return { findings: [...findings, ...scope.flatMap(findingsOfFollower)], obstacle };
}

async function gatherEvidence(
  target: Target,
  query: Query,
  findings: SqlFinding[],
  context: AssessContext,
): Promise<Evidence> {
  const isWorthALook = findings.some(({ operation, calls }) => operation || calls);
  const isThere = target.dialect === "postgres" || existsSync(target.path);
  if (!context.mayContact || !isWorthALook || !isThere) return { findings };
  try {
    await using database = await connect(target, query.settings, AbortSignal.timeout(longestInspectionMs));
    return await inspect(database, query, findings, captureLimit(context.policy));
  } catch (error) {
    // An outage is no question for a person. `run` inspects again, and changes nothing that it can't capture.
    return { findings, obstacle: error instanceof NotCapturable ? messageOf(error) : undefined };
  }
}

/** An effect for each of Qualm's own databases and files that the query would reach. */
async function trespasses(target: Target, findings: SqlFinding[], context: AssessContext): Promise<Effect[]> {
  // SQLite takes a URI as well as a path. It decodes every escape in one, `%2F` too, and lets a stray `%` stand.
  const files = findings.flatMap(({ file }) =>
    file ? [file, percentDecoded(file.replace(/^file:(\/\/[^/]*)?|\?.*/g, ""))] : [],
  );
  const paths = [
    ...files.map((file) => realPath(resolve(context.workspace, file))),
    ...(target.dialect === "sqlite" ? [target.path] : []),
  ];
  const reached = paths.filter((path) => isGuardedFile(path, context)).map(fileResource);
  if (target.dialect === "postgres") {
    const others = findings
      .filter(({ database }) => database)
      .map((each) => effectOfFinding(each, target.resource).resource);
    for (const resource of [target.resource, ...others]) {
      if (await isGuardedResource(resource, context, context.mayContact)) reached.push(resource);
    }
  }
  const note = "reaches Qualm's own state";
  return reached.map((resource) => ({ verb: "control", resource, recovery: "impossible", tags: ["governance"], note }));
}

function protect(effect: Effect, obstacle: string | undefined): Effect {
  if (obstacle === undefined) return { ...effect, recovery: "snapshot" };
  return { ...effect, note: `${effect.note} (${obstacle})`, tags: [...(effect.tags ?? []), "uncaptured"] };
}

export async function assess(args: SqlArgs, context: AssessContext): Promise<Assessment> {
  const target = resolveTarget(args.database, context);
  const query = await readQuery(args, target.dialect);
  const written = query.statements.flatMap((statement) => statement.findings);
  const forbidden = await trespasses(target, written, context);
  if (forbidden.length > 0) return { effects: forbidden };

  const { findings, ...evidence } = await gatherEvidence(target, query, written, context);
  const obstacle =
    obstacleInText(args, target, query, context) ??
    (findings.some(isOpaque) ? "the query does more than can be captured" : evidence.obstacle);
  const effects = findings.map((finding) => {
    const effect = effectOfFinding(finding, target.resource);
    return finding.operation ? protect(effect, obstacle) : effect;
  });
  const isCaptured = obstacle === undefined && findings.some(({ operation }) => operation);
  const mode = findings.every(({ verb }) => verb === "read") ? "read" : isCaptured ? "captured" : "uncaptured";
  return {
    effects: summariseSqlEffects(effects, target.resource),
    pins: { database: target.resource },
    idempotent: mode === "read",
    notes: { target, query, findings: written, mode } satisfies Plan,
  };
}
