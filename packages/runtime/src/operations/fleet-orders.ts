import { fleetStream } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import type { Runtime } from "../runtime.ts";
import { requestCancel } from "./cancel.ts";
import { statesIn } from "./unfinished.ts";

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
  const { log, view } = runtime;
  const before = await log.streamLengths("run.ended");
  // An agent that has left the fleet may still have a halt, or runs. Otherwise no reading may hold up the order.
  const isKnown = agent === undefined || view.governance.findAgent(agent) || view.governance.haltOf([agent]);
  if (!isKnown && (await runsOf(log, agent, before)).length === 0) view.governance.agent(agent);
  await runtime.publish(fleetStream, { type: `fleet.${order}`, data: { agent, by } });

  // Each run is told too, so that resuming the agent can't save one that has not yet heard of the stop.
  const runs = await runsOf(log, agent, new Map([...before, ...(await log.streamLengths("run.ended"))]));
  for (const run of order === "stopped" ? runs : [])
    await requestCancel(await runtime.loadRun(run, undefined, true), by, `Stopped by ${by}.`);
  return runs;
}

/** The runs of an agent or for it, parents first. A session is left out: its next call meets the order. */
async function runsOf(log: EventLog, agent: string | undefined, among: Map<string, number>): Promise<string[]> {
  const runs: string[] = [];
  for await (const [run, state] of statesIn(log, among)) {
    const isConcerned = agent === undefined || [state.agent, ...state.principals].includes(agent);
    if (isConcerned && !state.start.session) runs.push(run);
  }
  return runs.sort();
}
