import type { Feelings } from "@qualm/affect";
import type { RunStatus } from "@qualm/core";
import type { Halt } from "../fleet/governance.ts";
import type { Runtime } from "../runtime.ts";
import { runPrefix, runsWithPrefix } from "./fleet-tasks.ts";
import { nextFiring } from "./fleet-timing.ts";
import { unfinishedStates } from "./unfinished.ts";
import { statusAmongChildren } from "./watch.ts";

interface OpenBreaker {
  breaker: string;
  state: "open" | "half-open";
  reason: string;
}

export interface AgentStatus {
  name: string;
  state: Halt | "active";
  /** Those that are unfinished. */
  runs: { run: string; status: RunStatus; name?: string }[];
  feelings: Feelings;
  /** Its own and the fleet's. */
  breakers: OpenBreaker[];
  /** A halted agent's have no `next`. While `run` is unfinished, firings are skipped. */
  schedules: { name: string; next?: string; run?: string }[];
  triggers: { name: string; source: string }[];
}

export interface FleetStatus {
  fleet: string;
  /** False until a fleet is applied. */
  defined: boolean;
  state: Halt | "active";
  agents: AgentStatus[];
  breakers: OpenBreaker[];
}

/** Lists the fleet's agents, and any others that have unfinished runs. */
export async function fleetStatus(runtime: Runtime, only?: string): Promise<FleetStatus> {
  const { log, view } = runtime;
  const { governance, mood } = view;
  const { agents = [], schedules = [], triggers = [] } = governance.fleet ?? {};
  const now = Date.now();
  const policy = governance.policy();
  const breakers = mood.breakers(now, policy).map(({ breaker, state, reason }) => ({ breaker, state, reason }));

  const unfinished: string[] = [];
  const runsOf = new Map<string, AgentStatus["runs"]>(agents.map(({ name }) => [name, []]));
  for await (const [run, state] of unfinishedStates(log)) {
    const runs = runsOf.getOrInsert(state.agent, []);
    const name = state.start.name ?? state.start.goal?.text;
    runs.push({ run, status: await statusAmongChildren(log, run, state), name });
    unfinished.push(run);
  }

  const statusOf = async (name: string): Promise<AgentStatus> => {
    const halt = governance.haltOf([name]);
    const own = schedules.filter(({ agent }) => agent === name);
    return {
      name,
      state: halt ?? "active",
      runs: runsOf.get(name) ?? [],
      feelings: mood.feelingsOf(name, now, policy),
      breakers: breakers.filter(({ breaker }) => breaker === "fleet" || breaker === `agent:${name}`),
      schedules: await Promise.all(
        own.map(async (schedule) => ({
          name: schedule.name,
          next: halt ? undefined : new Date(nextFiring(schedule, now)).toISOString(),
          run: runsWithPrefix(unfinished, await runPrefix(runtime, "schedule", schedule.name))[0],
        })),
      ),
      triggers: triggers
        .filter(({ agent }) => agent === name)
        .map((trigger) => ({ name: trigger.name, source: trigger.subject ?? "webhook" })),
    };
  };
  const names = only === undefined ? [...runsOf.keys()] : [runsOf.has(only) ? only : governance.agent(only).name];
  return {
    fleet: governance.fleetName,
    defined: governance.fleet !== undefined,
    state: governance.fleetHalt ?? "active",
    agents: await Promise.all(names.map(statusOf)),
    breakers,
  };
}
