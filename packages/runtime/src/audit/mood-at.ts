import { Mood, moodEventTypes } from "@qualm/affect";
import type { Json } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import type { Governance } from "../fleet/governance.ts";

/** A snapshot at the end of each stretch of this many positions keeps a look at any moment from folding all before it. */
const moodStretch = 10_000;

const nameOf = (stretch: number): string => `mood-at-1/${stretch}`;

/** The mood just after `position`, and the agents that had felt anything. `governance` must reach that far. */
export async function moodAt(
  log: EventLog,
  governance: Governance,
  position: number,
  { maySave = false, stretchLength = moodStretch } = {},
): Promise<{ mood: Mood; agents: string[] }> {
  const forgotten = await lastForgetting(log);
  let saved: { mood?: Json; agents?: string[] } | undefined;
  let stretch = Math.floor(position / stretchLength) + 1;
  while (!saved && --stretch > 0) saved = (await log.snapshots.load(nameOf(stretch)))?.state as typeof saved;

  const mood = new Mood(saved?.mood);
  const agents = new Set(saved?.agents);
  for (let after = stretch * stretchLength; after < position; after += stretchLength) {
    const end = Math.min(position, after + stretchLength);
    let hasChanged = false;
    for await (const event of log.events({ types: moodEventTypes, after, before: end + 1 })) {
      mood.apply(event, governance.policyAt(event.position));
      if (event.type === "affect.felt") agents.add(event.data.agent);
      hasChanged = true;
    }
    // After an erasure the mood may quote what is gone, and saving it would put that back.
    if (!maySave || !hasChanged || end % stretchLength > 0 || (await lastForgetting(log)) !== forgotten) continue;
    const state = { mood: mood.snapshot(), agents: [...agents] };
    await log.snapshots.save(nameOf(end / stretchLength), { position: end, state });
  }
  return { mood, agents: [...agents] };
}

async function lastForgetting(log: EventLog): Promise<number> {
  return Math.max(await log.lastPosition("log.erased"), await log.lastPosition("log.pruned"));
}
