import { type AffectSettings, type Cost, costFrom, type Mark } from "@qualm/core";
import { rounded, shareLeft } from "./decay.ts";
import { similarity } from "./similarity.ts";

/** A fright that one agent had first-hand. Others feel it only as they near the same effects, so it can't echo. */
export interface Shock {
  agent: string;
  run: string;
  marks: Mark[];
  stimulus: Cost;
  at: number;
}

export interface Listener {
  agent: string;
  marks: readonly Mark[];
  empathy: number;
}

/** κ · similarity · stimulus over the other agents' shocks, with each source capped. */
export function secondHandFear(
  shocks: readonly Shock[],
  listener: Listener,
  now: number,
  settings: AffectSettings,
): Cost {
  const bySource = new Map<string, Cost>();
  for (const { agent, marks, stimulus, at } of shocks) {
    const likeness = agent === listener.agent ? 0 : similarity(marks, listener.marks);
    if (likeness === 0) continue;
    const weight = settings.kappa * listener.empathy * likeness * shareLeft(at, now, settings.halfLife);
    const heard = bySource.get(agent) ?? {};
    bySource.set(
      agent,
      costFrom((dimension) =>
        Math.min(settings.sourceCap, (heard[dimension] ?? 0) + weight * (stimulus[dimension] ?? 0)),
      ),
    );
  }
  if (bySource.size === 0) return {};
  const sources = [...bySource.values()];
  return costFrom((dimension) => rounded(sources.reduce((sum, fear) => sum + (fear[dimension] ?? 0), 0)));
}
