import type { BreakerStatus, Feelings } from "@qualm/affect";
import {
  describeAction,
  evolve,
  InputError,
  initialState,
  type RunState,
  type RunStatus,
  runOfStream,
  runStream,
  type StandingGrant,
  type StepStatus,
  statusOf,
  type Verdict,
} from "@qualm/core";
import type { EventLog, LoggedEvent, RowFilter } from "@qualm/log";
import { loadGovernance } from "../fleet/governance.ts";
import { assertRunExists } from "../operations/report.ts";
import type { History } from "./history.ts";
import { moodAt } from "./mood-at.ts";
import { entryOf, type LogEntry } from "./read-log.ts";

/** An event by its position in the log, or by its number in a run. */
export type Moment = { position: number } | { run: string; version: number };

export interface RunAt {
  run: string;
  agent: string;
  status: RunStatus;
  steps: { id: string; action: string; status: StepStatus; verdict?: Verdict }[];
}

export interface StateAt {
  event: LogEntry;
  /** The run that the event belongs to. */
  run?: RunAt;
  /** The rest is the fleet's, of which the export of one run doesn't tell. */
  fleet?: {
    policy: number;
    onTrial?: number;
    grants: StandingGrant[];
    /** Of the agents that had felt anything. */
    feelings: (Feelings & { agent: string })[];
    scars: { id: string; agent: string; run: string; story: string; strength: number }[];
    breakers: BreakerStatus[];
  };
}

/** How things stood just after an event. With `maySave`, it leaves snapshots that make the next look quick. */
export async function stateAt({ log, isPartial }: History, moment: Moment, maySave = false): Promise<StateAt> {
  const event = await eventAt(log, moment);
  const run = await runAt(log, event);
  return { event: entryOf(event), run, fleet: isPartial ? undefined : await fleetAt(log, event, maySave) };
}

async function eventAt(log: EventLog, moment: Moment): Promise<LoggedEvent> {
  if ("run" in moment) await assertRunExists(log, moment.run);
  const [stream, number] = "run" in moment ? [runStream(moment.run), moment.version] : [undefined, moment.position];
  const last = stream === undefined ? await log.lastPosition() : (await log.head(stream)).version;
  if (number <= last)
    for await (const event of log.events({ stream, after: number - 1, before: number + 1 })) return event;
  throw new InputError(`${stream === undefined ? "The log" : "The run"} has no event ${number}. Its last is ${last}.`);
}

/** A run's whole state, from its stream or the first part of it. */
export async function foldRun(
  log: EventLog,
  filter: RowFilter,
  read: (event: LoggedEvent) => LoggedEvent = (event) => event,
): Promise<RunState | undefined> {
  let state: RunState | undefined;
  for await (const logged of log.events(filter)) {
    const event = read(logged);
    if (state) evolve(state, event);
    else if (event.type === "run.started") state = initialState(event);
  }
  return state;
}

async function runAt(log: EventLog, { stream, version, at }: LoggedEvent): Promise<RunAt | undefined> {
  const run = runOfStream(stream);
  if (run === undefined) return undefined;
  const state = await foldRun(log, { stream, before: version + 1 });
  if (!state) return undefined;
  const steps = state.steps.map(({ spec, status, check }) => {
    return {
      id: spec.id,
      action: describeAction(check?.case.action ?? spec),
      status,
      verdict: check?.decision.verdict,
    };
  });
  return { run, agent: state.agent, status: statusOf(state, at), steps };
}

async function fleetAt(log: EventLog, { position, at }: LoggedEvent, maySave: boolean): Promise<StateAt["fleet"]> {
  const governance = await loadGovernance(log, position);
  const { mood, agents } = await moodAt(log, governance, position, { maySave });
  const policy = governance.policy();
  return {
    policy: governance.policyVersion,
    onTrial: governance.policies.onTrial?.version,
    grants: log.redacted(governance.grants.live(at)),
    feelings: agents.map((agent) => ({ agent, ...mood.feelingsOf(agent, at, policy) })),
    scars: mood.scars(at, policy).map(({ id, agent, run, story, strength }) => ({ id, agent, run, story, strength })),
    breakers: mood.breakers(at, policy),
  };
}
