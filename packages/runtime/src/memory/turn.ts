import { type Memory, messageOf } from "@qualm/core";
import type { Recollection } from "@qualm/memory";
import { isLooping } from "@qualm/planner/drives";
import type { Drive } from "../drive.ts";
import type { Journal } from "../journal.ts";
import { recollect } from "./briefing.ts";
import { watchRun } from "./drift.ts";
import { embeddingOf } from "./memories.ts";

/** Saves asking for the goal's embedding, and logging the same memories, at every turn. */
const recalledIn = new WeakMap<Journal, { embedding: Memory["embedding"]; ids: Set<string> }>();

/** Before a model's turn: looks for drift, ends a run that goes round in circles, and recalls what might help. */
export async function prepareTurn(drive: Drive): Promise<Recollection | undefined> {
  const { runtime, run } = drive;
  const { loopAfter } = runtime.view.governance.policy().drives;
  await watchRun(drive);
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

/** Afresh at each turn, so that a quarantine or a new policy also holds for runs that are under way. */
async function recallFor({ runtime, run }: Drive): Promise<Recollection | undefined> {
  const { agent, start, steps, hasReadSecrets } = run.state;
  const goal = start.goal?.text ?? "";
  if (!runtime.view.governance.policy().memory.enabled) return undefined;
  const known = recalledIn.get(run) ?? { embedding: await embeddingOf(runtime, goal), ids: new Set<string>() };
  recalledIn.set(run, known);

  const isWary = hasReadSecrets || steps.some(({ check }) => check?.decision.sources.length);
  const recollection = await recollect(runtime, { agent, goal, embedding: known.embedding, isWary });
  const ids = (recollection?.lessons ?? []).map(({ id }) => id).filter((id) => !known.ids.has(id));
  for (const id of ids) known.ids.add(id);
  if (ids.length > 0) run.record({ type: "memory.recalled", data: { ids } });
  return recollection;
}
