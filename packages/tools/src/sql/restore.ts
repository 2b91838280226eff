import type { Database } from "./database.ts";
import { isSame, type Part, qualified } from "./table.ts";
import type { Restoration } from "./undo-plan.ts";

/** Each part once, and foreign keys last, since they need the keys at their far end. */
function inOrder(parts: readonly Part[]): Part[] {
  const distinct = [...new Map(parts.map((part) => [part.create, part])).values()];
  return [...distinct.filter(({ isLink }) => !isLink), ...distinct.filter(({ isLink }) => isLink)];
}

/** A counter goes back only if nobody has drawn from it since: a number must never be handed out twice. */
async function restoreCounters(database: Database, { change, present, rebuilds }: Restoration): Promise<void> {
  const { before, after } = change;
  if (!before) return;
  for (const counter of before.counters) {
    const [left, found] = [after, present].map((table) => table?.counters.find(({ name }) => name === counter.name));
    const next = BigInt(counter.next);
    const isUnusedSince = isSame(found, left);
    if (rebuilds) {
      const isAhead = found && !isUnusedSince && BigInt(found.next) > next;
      await database.setCounter(counter.name, (isAhead ? found : counter).state);
    } else if (found && !isSame(left, counter)) {
      const isFree = isUnusedSince && ((await database.highest(before, counter)) ?? next - 1n) < next;
      if (isFree || BigInt(found.next) < next) await database.setCounter(counter.name, counter.state);
    }
  }
}

export async function restore(database: Database, restorations: readonly Restoration[]): Promise<void> {
  const rebuilt = restorations.filter(({ rebuilds }) => rebuilds);
  const clearing = [
    ...inOrder(restorations.flatMap(({ partsToDrop }) => partsToDrop))
      .reverse()
      .flatMap(({ drop }) => drop ?? []),
    ...rebuilt.flatMap(({ present }) => (present ? `DROP TABLE ${qualified(present.id)}` : [])),
    ...rebuilt.flatMap(({ change }) => change.before?.definition?.create ?? []),
  ];
  for (const statement of clearing) await database.run(statement);
  await database.write(restorations.flatMap(({ edit }) => edit ?? []));
  for (const { create } of inOrder(restorations.flatMap(({ partsToCreate }) => partsToCreate)))
    await database.run(create);
  for (const restoration of restorations) await restoreCounters(database, restoration);
}
