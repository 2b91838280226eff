import { type SqlFinding, type TableOperation, tableLabel } from "@qualm/effects";
import type { Database, Facts, Follower } from "./database.ts";
import { NotCapturable } from "./limits.ts";
import { qualified, type TableId } from "./table.ts";

const mostTables = 1000;

export type Intent = Pick<SqlFinding, "table" | "operation" | "cascades" | "everyRow">;

/** A table that a transaction may change, and how much of it has to be read to tell. */
export interface Reached {
  id: TableId;
  exists: boolean;
  operations: TableOperation[];
  /** Set if the statements don't name it. */
  follows?: Follower;
  extent: "structure" | "changes" | "whole";
  isStructural: boolean;
  obstacle?: string;
}

const structural: readonly TableOperation[] = ["create", "index", "alter", "drop"];
const watchable: readonly TableOperation[] = ["insert", "update", "delete"];

function obstacleOf(
  { id, operations }: Pick<Reached, "id" | "operations">,
  facts: Facts | undefined,
): string | undefined {
  const needsRebuild = operations.includes("alter") || operations.includes("drop");
  const clause = facts?.rowObstacle ?? (needsRebuild ? facts?.rebuildObstacle : undefined);
  return clause && `${tableLabel(id)} ${clause}`;
}

/** Every table that the intents reach, through cascades, triggers and partitions, in a fixed order. */
export async function survey(database: Database, intents: readonly Intent[], query: string): Promise<Reached[]> {
  const queue: { id: TableId; operation: TableOperation; cascades?: boolean; follows?: Follower }[] = [];
  const ids = new Map<string, TableId>();
  for (const { table, operation, cascades } of intents) {
    if (!table || !operation) continue;
    const written = JSON.stringify([table, operation === "create"]);
    const id = ids.get(written) ?? (await database.resolve(table, operation === "create"));
    ids.set(written, id);
    queue.push({ id, operation, cascades });
  }
  const found = new Map<string, Pick<Reached, "id" | "operations" | "follows"> & { facts?: Facts }>();
  const seen = new Set<string>();
  for (const { id, operation, cascades, follows } of queue) {
    const name = qualified(id);
    if (seen.size === seen.add(`${operation} ${cascades} ${name}`).size) continue;
    if (found.size > mostTables) throw new NotCapturable(`it reaches more than ${mostTables} tables`);
    const entry = found.get(name) ?? { id, operations: [], follows, facts: await database.inspect(id) };
    found.set(name, { ...entry, operations: [...entry.operations, operation] });
    for (const follower of entry.facts?.followers ?? []) {
      const isHeldBack = operation === "truncate" && follower.through === "a foreign key" && !cascades;
      if (isHeldBack || !follower.on.some((each) => each === operation)) continue;
      queue.push({ id: follower.id, operation: follower.does, cascades, follows: follower });
    }
  }

  // Following single rows through a change of structure is not exact.
  const canWatch = queue.every(({ operation }) => watchable.includes(operation)) && (await database.canWatch(query));
  return [...found]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { facts, ...entry }]) => ({
      ...entry,
      exists: facts !== undefined,
      extent: entry.operations.every((each) => each === "index")
        ? "structure"
        : canWatch && facts
          ? "changes"
          : "whole",
      isStructural: entry.operations.some((each) => structural.includes(each)),
      obstacle: obstacleOf(entry, facts),
    }));
}
