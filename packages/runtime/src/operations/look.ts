import { noveltyBonus } from "@qualm/affect";
import { type Action, type Cost, type Effect, InputError, messageOf, peak, type Verdict } from "@qualm/core";
import { type Rehearsal, rehearse } from "@qualm/tools";
import { freshActor } from "../gate/actor.ts";
import { gate } from "../gate/gate.ts";
import { placeOf } from "../gate/place.ts";
import type { Runtime } from "../runtime.ts";
import { defaultAgentName, type RunRequest, workspaceFor } from "./start.ts";

export interface Look {
  verdict: Verdict;
  /** The worst of `costs`. */
  cost: number;
  costs: Cost;
  effects: Effect[];
  reasons: string[];
  /** For a learner: what a first try of it earns. */
  novelty: number;
}

/** The verdict that an action would get now. Executes nothing, contacts nothing and logs nothing. */
export async function look(
  runtime: Runtime,
  action: Action,
  where: Pick<RunRequest, "agent" | "folder">,
): Promise<Look> {
  const actor = freshActor(where.agent ?? defaultAgentName, workspaceFor(runtime, where));
  try {
    const { check, attempt } = await gate(runtime, actor, { id: "1", ...action }, { purpose: "look" });
    const { verdict, cost, reasons } = check.decision;
    const { mood, governance } = runtime.view;
    const novelty = noveltyBonus(attempt, 0, mood.feelingsOf(actor.agent, Date.now(), governance.policy()));
    return runtime.log.redacted({ verdict, cost: peak(cost), costs: cost, effects: attempt.effects, reasons, novelty });
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reasons = [`It could not be analysed: ${messageOf(error)}`];
    const effects: Effect[] = [{ verb: "unknown", resource: `tool:${action.tool}`, recovery: "impossible" }];
    return runtime.log.redacted({ verdict: "ask", cost: 1, costs: { data: 1 }, effects, reasons, novelty: 0 });
  }
}

/** Runs a command confined, on a layer that is then thrown away, to see its exact changes. */
export async function rehearseCommand(
  runtime: Runtime,
  command: string,
  where: Pick<RunRequest, "agent" | "folder">,
): Promise<Rehearsal> {
  return runtime.log.redacted(await rehearse({ command }, placeOf(runtime, workspaceFor(runtime, where))));
}
