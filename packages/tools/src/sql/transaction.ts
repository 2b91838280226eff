import type { Database, Purpose } from "./database.ts";
import { Allowance, type Size } from "./limits.ts";
import type { Reached } from "./scope.ts";
import {
  byIdentity,
  identityOf,
  isRebuilt,
  isSame,
  qualified,
  type Row,
  subtract,
  type Table,
  type TableChange,
} from "./table.ts";

const mostAttempts = 5;

/**
 * Runs `work` in a transaction in which the surveyed tables keep their structure. It is rolled back unless `work`
 * commits it. After losing a race it starts again, this time keeping other writers out.
 */
export async function inTransaction<Value>(
  database: Database,
  purpose: Purpose,
  survey: () => Promise<Reached[]>,
  work: (scope: Reached[]) => Promise<Value>,
): Promise<Value> {
  for (let attempt = 1; attempt <= mostAttempts; attempt++) {
    const scope = await survey();
    const locks = scope
      .filter(({ exists, obstacle }) => exists && !obstacle)
      .map(({ id, extent }) => ({ id, isExclusive: extent !== "changes" || attempt > 1 }));
    try {
      await database.begin(locks, purpose);
      if (isSame(scope, await survey())) return await work(scope);
    } catch (error) {
      if (!database.isContention(error) || attempt === mostAttempts) throw error;
    } finally {
      // There may be nothing left to roll back, and closing the connection does it in any case.
      await database.run("ROLLBACK").catch(() => undefined);
    }
  }
  throw new Error("The tables' structure keeps changing.");
}

export async function describeTable(
  database: Database,
  { id, isStructural }: Pick<Reached, "id" | "isStructural">,
): Promise<Table | null> {
  const table = await database.describe(id);
  return table && isStructural ? { ...table, definition: await database.define(id) } : table;
}

/** The rows that have the same identity as one of `like`. */
export async function readLike(database: Database, table: Table, like: Row[], allowance: Allowance): Promise<Row[]> {
  const wanted = byIdentity(table, like);
  if (wanted.size === 0) return [];
  const examples = [...wanted.values()].flatMap((group) => group.slice(0, 1));
  return (await database.read(table, allowance, examples)).filter((row) => wanted.has(identityOf(table, row)));
}

/** Drops what stayed the same, and then adds the unchanged twins of what is left to both sides. */
async function net(database: Database, change: TableChange, limit: Size): Promise<TableChange> {
  if (!change.after || isRebuilt(change)) return change;
  const removed = subtract(change.removed, change.added);
  const added = subtract(change.added, change.removed);
  // SQLite lets a key hold NULL, and then it is not unique.
  const { key } = change.after;
  const mayRepeat = (row: Row): boolean => key.length === 0 || key.some((index) => row[index] === null);
  const present = await readLike(
    database,
    change.after,
    [...removed, ...added].filter(mayRepeat),
    new Allowance(limit, 2),
  );
  const twins = subtract(present, added);
  return { ...change, removed: [...removed, ...twins], added: [...added, ...twins] };
}

/** What `work` does to the tables in scope. */
export async function observe(
  database: Database,
  scope: Reached[],
  limit: Size,
  work: () => Promise<void>,
): Promise<TableChange[]> {
  const allowance = new Allowance(limit, 2);
  const look = async (reached: Reached): Promise<[Table | null, Row[]]> => {
    const table = await describeTable(database, reached);
    return [table, table && reached.extent === "whole" ? await database.read(table, allowance) : []];
  };
  const earlier: [Reached, Table | null, Row[]][] = [];
  for (const reached of scope) earlier.push([reached, ...(await look(reached))]);
  const watched = earlier.flatMap(([{ extent }, table]) => (extent === "changes" && table ? table : []));
  const finishWatching = watched.length > 0 ? await database.watch(watched, allowance) : undefined;

  await work();

  const edits = new Map((await finishWatching?.())?.map((edit) => [qualified(edit.table.id), edit]));
  const changes: TableChange[] = [];
  for (const [reached, before, rowsBefore] of earlier) {
    const [after, rowsAfter] = await look(reached);
    const { removed = rowsBefore, added = rowsAfter } = edits.get(qualified(reached.id)) ?? {};
    if (!before && !after) continue;
    const change = await net(database, { id: reached.id, before, after, removed, added }, limit);
    if (change.removed.length + change.added.length > 0 || !isSame(before, after)) changes.push(change);
  }
  return changes;
}
