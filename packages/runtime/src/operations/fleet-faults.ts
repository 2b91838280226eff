import { statSync } from "node:fs";
import { resolve } from "node:path";
import {
  type Agent,
  allowsTool,
  type Fleet,
  type JsonPath,
  type Schedule,
  type Step,
  type Task,
  type Trigger,
} from "@qualm/core";
import { suggest, unknownTool } from "@qualm/planner";
import type { Runtime } from "../runtime.ts";
import { cronFault, knownTimeZone } from "./fleet-timing.ts";

type Fault = [path: JsonPath, message: string];
type Planned = { plan?: string; steps?: Step[] };

export interface WrittenFleet extends Fleet {
  schedules: (Schedule & Planned)[];
  triggers: (Trigger & Planned)[];
}

interface Scope {
  runtime: Runtime;
  fleet: WrittenFleet;
  directory: string;
}

/** What is wrong with a fleet that has the right shape, given this machine and its tools. */
export function fleetFaults(runtime: Runtime, fleet: WrittenFleet, directory: string): Fault[] {
  const scope = { runtime, fleet, directory };
  const each = <Item>(key: string, items: Item[], ...checks: ((item: Item, scope: Scope) => Iterable<Fault>)[]) =>
    items.flatMap((item, index) =>
      checks.flatMap((check) => [...check(item, scope)]).map(([path, text]): Fault => [[key, index, ...path], text]),
    );
  return [
    ...each("agents", fleet.agents, agentFaults),
    ...each("schedules", fleet.schedules, taskFaults, timingFaults),
    ...each("triggers", fleet.triggers, taskFaults, sourceFaults),
  ];
}

/** The steps that their agent would be denied at every firing. */
export function* forbiddenSteps(steps: readonly Step[], agent: Agent): Generator<Fault> {
  for (const [index, step] of steps.entries()) {
    const barred = [step, step.undo, step.verify].find((action) => action && !allowsTool(agent.tools, action.tool));
    if (barred) yield [["steps", index], `agent ${agent.name} may not use the tool ${barred.tool}`];
  }
}

function* agentFaults(agent: Agent, scope: Scope): Generator<Fault> {
  const { runtime, fleet } = scope;
  const names = [...runtime.tools.keys(), ...fleet.customTools];
  for (const [index, entry] of (agent.tools ?? []).entries()) {
    if (names.some((name) => allowsTool([entry], name) || allowsTool([name], entry))) continue;
    yield [["tools", index], `${unknownTool(entry, names)} (list a tool of your own under "customTools")`];
  }
  if (agent.host !== undefined && !runtime.settings.temporal)
    yield [["host"], "a host needs Temporal; set QUALM_TEMPORAL_ADDRESS"];
  yield* workspaceFaults(agent.workspace, agent, scope);
}

function* taskFaults(task: Task & Planned, scope: Scope): Generator<Fault> {
  const { runtime, fleet, directory } = scope;
  yield* exactlyOne(task, "goal", "steps", "plan");
  if (task.plan !== undefined && !statSync(resolve(directory, task.plan), { throwIfNoEntry: false })?.isFile())
    yield [["plan"], `${resolve(directory, task.plan)} is not a file`];
  const agent = fleet.agents.find(({ name }) => name === task.agent);
  if (!agent) {
    const names = fleet.agents.map(({ name }) => name);
    return yield [["agent"], `unknown agent ${JSON.stringify(task.agent)}; ${suggest(task.agent, names)}`];
  }
  if (task.goal !== undefined && !agent.model && !runtime.settings.env.QUALM_MODEL)
    yield [["goal"], `a goal needs a model; give agent ${agent.name} one`];
  yield* forbiddenSteps(task.steps ?? [], agent);
  yield* workspaceFaults(task.workspace, agent, scope);
}

function* workspaceFaults(workspace: string | undefined, agent: Agent, scope: Scope): Generator<Fault> {
  const { host } = scope.runtime.settings;
  if (workspace === undefined || (agent.host ?? host) !== host) return;
  const path = resolve(scope.directory, workspace);
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) yield [["workspace"], `${path} is not a folder`];
}

function* timingFaults(schedule: Schedule): Generator<Fault> {
  const { cron, every, timeZone } = schedule;
  yield* exactlyOne(schedule, "cron", "every");
  const fault = cron === undefined ? undefined : cronFault(cron);
  if (fault) yield [["cron"], fault];
  if (timeZone === undefined) return;
  if (every !== undefined) yield [["timeZone"], 'a time zone goes with "cron", not with "every"'];
  else if (!knownTimeZone(timeZone)) yield [["timeZone"], 'expected "UTC" or a name such as "Europe/Berlin"'];
}

function* sourceFaults(trigger: Trigger): Generator<Fault> {
  const { subject } = trigger;
  yield* exactlyOne(trigger, "subject", "webhook");
  if (subject === undefined) return;
  if (!/^[^\s.*>]+(?:\.(?:[^\s.*>]+|\*))*(?:\.>)?$/.test(subject))
    yield [["subject"], 'expected a NATS subject that starts with a name, such as "alerts.disk" or "alerts.>"'];
  // A run publishes events of its own, so it would set off the next.
  else if (/^(?:\$|(?:qualm|_INBOX)(?:\.|$))/.test(subject))
    yield [["subject"], "the subjects of Qualm and of NATS itself can't be triggers"];
}

function* exactlyOne<Item>(item: Item, ...keys: (keyof Item & string)[]): Generator<Fault> {
  const given = keys.filter((key) => item[key] !== undefined);
  if (given.length !== 1) yield [given.slice(1, 2), `give exactly one of: ${keys.join(", ")}`];
}
