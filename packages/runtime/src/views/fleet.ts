import type { BreakerStatus, Scar } from "@qualm/affect";
import { type Budget, peak, type RunStatus, type Spend } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import type { Halt } from "../fleet/governance.ts";
import { unfinishedStates } from "../operations/unfinished.ts";
import { statusAmongChildren } from "../operations/watch.ts";
import type { Runtime } from "../runtime.ts";
import { activityOf, type Flinch, verdictLetters } from "./activity.ts";
import { type AffectSeries, affectSeries, highestOf } from "./affect-series.ts";

export type { AffectSeries };

export interface AgentRow {
  name: string;
  role?: string;
  halt?: Halt;
  runs: { run: string; status: RunStatus }[];
  fear: number;
  frustration: number;
  /** The higher of the two, over the view's span. */
  trend: number[];
  /** The share of its latest verdicts that needed no person. */
  autonomy?: number;
  /** Of the unfinished run that is nearest to a limit, or else of its next. */
  budget?: { measure: keyof Spend; spent: number; limit: number };
  hasOpenBreaker: boolean;
  lastAt?: number;
}

export type ScarSpread = Pick<Scar, "id" | "agent" | "run" | "story" | "strength" | "at"> & { flinches: Flinch[] };

export interface FleetOverview {
  name: string;
  halt?: Halt;
  agents: AgentRow[];
  /** Of the agent that was asked for, or else the highest in the fleet. */
  affect: AffectSeries & { times: number[] };
  breakers: BreakerStatus[];
  /** The strongest, of `scarCount`. */
  scars: ScarSpread[];
  scarCount: number;
}

interface UnfinishedRun {
  run: string;
  status: RunStatus;
  budget: Budget;
  spent: Spend;
}

const chartPoints = 120;
const trendPoints = 24;
const mostScars = 20;
const unspent: Spend = { steps: 0, tokens: 0, milliseconds: 0 };

export async function fleetOverview(
  runtime: Runtime,
  { spanMs, agent }: { spanMs: number; agent?: string },
): Promise<FleetOverview> {
  const { governance, mood } = runtime.view;
  const activity = await activityOf(runtime);
  const [now, policy] = [Date.now(), governance.policy()];
  const breakers = mood.breakers(now, policy);
  const unfinished = await unfinishedByAgent(runtime.log);

  const timesOf = (length: number): number[] =>
    Array.from({ length }, (_, index) => Math.round(now - spanMs * (1 - index / (length - 1))));
  const seriesOf = (name: string, times: number[]): AffectSeries =>
    affectSeries((policy.affect.enabled && activity.agents.get(name)) || { tempers: [] }, times, policy.affect);
  const [times, trendTimes] = [timesOf(chartPoints), timesOf(trendPoints)];

  const declared = governance.fleet?.agents.map(({ name }) => name) ?? activity.agents.keys();
  const agents = [...new Set([...declared, ...unfinished.keys()])].map((name): AgentRow => {
    const { verdicts = "", lastAt } = activity.agents.get(name) ?? {};
    const { fear, frustration } = mood.feelingsOf(name, now, policy);
    const trend = seriesOf(name, trendTimes);
    const profile = governance.findAgent(name);
    const own = unfinished.get(name) ?? [];
    return {
      name,
      role: runtime.log.redacted(profile?.role ?? "") || undefined,
      halt: governance.haltOf([name]),
      runs: own.map(({ run, status }) => ({ run, status })),
      fear: peak(fear),
      frustration,
      trend: trend.fear.map((level, index) => Math.max(level ?? 0, trend.frustration[index] ?? 0)),
      autonomy: verdicts ? verdicts.replaceAll(verdictLetters.ask, "").length / verdicts.length : undefined,
      budget: nearestLimit([...own, { budget: profile?.budget ?? {}, spent: unspent }]),
      hasOpenBreaker: breakers.some(({ breaker }) => breaker === "fleet" || breaker === `agent:${name}`),
      lastAt,
    };
  });

  const everyones = (): AffectSeries[] => agents.map(({ name }) => seriesOf(name, times));
  const scars = mood.scars(now, policy);
  return {
    name: governance.fleetName,
    halt: governance.fleetHalt,
    agents,
    affect: { times, ...(agent === undefined ? highestOf(everyones(), chartPoints) : seriesOf(agent, times)) },
    breakers,
    scars: scars.slice(0, mostScars).map(({ id, agent, run, story, strength, at }) => {
      return { id, agent, run, story, strength, at, flinches: activity.flinches.get(id) ?? [] };
    }),
    scarCount: scars.length,
  };
}

async function unfinishedByAgent(log: EventLog): Promise<Map<string, UnfinishedRun[]>> {
  const byAgent = new Map<string, UnfinishedRun[]>();
  for await (const [run, state] of unfinishedStates(log)) {
    const own = byAgent.getOrInsert(state.agent, []);
    const status = await statusAmongChildren(log, run, state);
    own.push({ run, status, budget: state.start.budget, spent: state.spent });
  }
  return byAgent;
}

function nearestLimit(runs: Pick<UnfinishedRun, "budget" | "spent">[]): AgentRow["budget"] {
  const uses = runs.flatMap(({ budget, spent }) =>
    (Object.keys(budget) as (keyof Budget)[]).flatMap((measure) => {
      const limit = budget[measure];
      return limit ? [{ measure, spent: spent[measure], limit }] : [];
    }),
  );
  return uses.sort((a, b) => b.spent / b.limit - a.spent / a.limit)[0];
}
