import { clip, peak } from "@qualm/core";
import type { AgentStatus, FleetStatus } from "@qualm/runtime/fleet";
import { type Line, line, table } from "./line.ts";

export function fleetLines({ fleet, defined, state, agents, breakers }: FleetStatus): Line[] {
  const section = (heading: string[], rows: string[][]): Line[] =>
    rows.length > 0 ? [line(), ...table(heading, rows)] : [];
  return [
    line(defined ? `Fleet ${fleet} is ${state}.` : `No fleet is defined, and all agents are ${state}.`),
    ...section(["agent", "state", "runs", "fear", "frustration", "regret", "breakers"], agents.map(agentRow)),
    ...section(
      ["run", "agent", "status", "name"],
      agents.flatMap((agent) =>
        agent.runs.map(({ run, status, name = "" }) => [run, agent.name, status, clip(name, 60)]),
      ),
    ),
    ...section(
      ["task", "agent", "next"],
      agents.flatMap(({ name: agent, schedules, triggers }) => [
        ...schedules.map(({ name, next = "halted", run }) => [
          name,
          agent,
          run ? `${next}, if ${run} has ended` : next,
        ]),
        ...triggers.map(({ name, source }) => [name, agent, `on ${source}`]),
      ]),
    ),
    ...section(
      ["breaker", "state", "reason"],
      breakers.map((each) => [each.breaker, each.state, each.reason]),
    ),
  ];
}

function agentRow({ name, state, runs, feelings: { fear, frustration, regret }, breakers }: AgentStatus): string[] {
  const levels = [peak(fear), frustration, regret].map((level) => level.toFixed(2));
  return [name, state, `${runs.length}`, ...levels, breakers[0]?.state ?? "closed"];
}
