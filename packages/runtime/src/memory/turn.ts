import { type EventType, type Memory, messageOf } from "@qualm/core";
import type { Recollection } from "@qualm/memory";
import { storeEventTypes } from "@qualm/memory/store";
import { isLooping } from "@qualm/planner/drives";
import type { Drive } from "../drive.ts";
import type { Journal } from "../journal.ts";
import { recollect } from "./briefing.ts";
import { embeddingOf } from "./memories.ts";

interface Recalled {
  embedding: Memory["embedding"];
  /** Those that are logged already. */
  ids: Set<string>;
  basis: string;
  position: number;
  recollection: Recollection | undefined;
}

/** Saves a search, and asking for the goal's embedding, at every turn. */
const recalledIn = new WeakMap<Journal, Recalled>();
const revisingTypes: EventType[] = [
  ...storeEventTypes.filter((type) => type !== "memory.stored"),
  "policy.applied",
  "policy.withdrawn",
];

/** Before a model's turn: ends a run that goes round in circles, and recalls what might help. */
export async function prepareTurn(drive: Drive): Promise<Recollection | undefined> {
  const { runtime, run } = drive;
  const { loopAfter } = runtime.view.governance.policy().drives;
  if (isLooping(run.state.turns, loopAfter)) {
    const reason = `The planner is in a loop: it made the same calls ${loopAfter} times, with the same results.`;
    run.record({ type: "run.failed", data: { reason } });
    return undefined;
  }
  return recallFor(drive).catch((error: unknown) => {
    runtime.warn(`Run ${run.id} goes on without its memories: ${messageOf(error)}`);
    return undefined;
  });
}

/** Anew whenever a memory may have been withdrawn or regraded, so that this also holds for runs that are under way. */
async function recallFor({ runtime, run }: Drive): Promise<Recollection | undefined> {
  const { agent, start, steps, hasReadSecrets } = run.state;
  const goal = start.goal?.text ?? "";
  if (!runtime.view.governance.policy().memory.enabled) return undefined;
  const isWary = hasReadSecrets || steps.some(({ check }) => check?.decision.sources.length);
  const known = recalledIn.get(run);
  const basis = `${agent} ${isWary}`;
  if (known?.basis === basis && (await runtime.log.after(known.position, revisingTypes).next()).done)
    return known.recollection;

  const position = await runtime.log.lastPosition();
  const { embedding, ids } = known ?? { embedding: await embeddingOf(runtime, goal), ids: new Set<string>() };
  const recollection = await recollect(runtime, { agent, goal, embedding, isWary });
  recalledIn.set(run, { embedding, ids, basis, position, recollection });
  const unlogged = (recollection?.lessons ?? []).map(({ id }) => id).filter((id) => !ids.has(id));
  for (const id of unlogged) ids.add(id);
  if (unlogged.length > 0) run.record({ type: "memory.recalled", data: { ids: unlogged } });
  return recollection;
}
