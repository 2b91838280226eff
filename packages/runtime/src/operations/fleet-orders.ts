import { fleetStream, type RunState } from "@qualm/core";
import type { Journal } from "../journal.ts";
import type { Runtime } from "../runtime.ts";
import { requestCancel } from "./cancel.ts";
import { unfinishedRuns } from "./report.ts";

export type Order = "paused" | "stopped" | "resumed";

/**
 * Logs an order to one agent or to all, and returns the runs that it bears on, for which a host then has to be woken.
 * It needs only the log: no model, tool or worker has a say.
 */
export async function orderFleet(
  runtime: Runtime,
  order: Order,
  { agent, by }: { agent?: string; by: string },
): Promise<string[]> {
  const { governance } = runtime.view;
  const runsBefore = await unfinishedRunsOf(runtime, agent);
  // An agent that has left the fleet may still have runs, or a halt.
  if (agent !== undefined && runsBefore.length === 0 && !governance.haltOf([agent])) governance.agent(agent);
  await runtime.publish(fleetStream, { type: `fleet.${order}`, data: { agent, by } });

  // Each run is told too, so that resuming the agent can't save one that has not yet heard of the stop.
  const runs = new Map([...runsBefore, ...(await unfinishedRunsOf(runtime, agent))].map((run) => [run.id, run]));
  for (const run of order === "stopped" ? runs.values() : []) await requestCancel(run, by, `Stopped by ${by}.`);
  return [...runs.keys()];
}

/** The unfinished runs of an agent or for it, parents first. A session is left out: its next call meets the order. */
async function unfinishedRunsOf(runtime: Runtime, agent: string | undefined): Promise<Journal[]> {
  const isConcerned = (state: RunState): boolean =>
    agent === undefined || [state.agent, ...state.principals].includes(agent);
  const runs: Journal[] = [];
  for (const id of (await unfinishedRuns(runtime.log)).sort()) {
    const run = await runtime.loadRun(id, undefined, true);
    if (!run.state.end && !run.state.start.session && isConcerned(run.state)) runs.push(run);
  }
  return runs;
}
