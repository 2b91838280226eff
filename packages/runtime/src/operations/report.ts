import {
  type Action,
  type Approval,
  type Check,
  type Claim,
  type Effect,
  initialState,
  type Json,
  type Leftover,
  openApprovals,
  peak,
  type RunState,
  type RunStatus,
  runOfStream,
  runStream,
  type StepStatus,
  stepOf,
  type Verdict,
} from "@qualm/core";
import type { EventLog } from "@qualm/log";
import { unknownRun } from "../journal.ts";
import { unfinishedStates } from "./unfinished.ts";
import { RunWatch, type WatchListener } from "./watch.ts";

// Everything here is read without the key, so it is redacted and safe to show.

export interface CallReport extends Action {
  verdict?: Verdict;
  cost?: number;
  effects?: Effect[];
  reasons?: string[];
  undo?: Action;
  verify?: Action;
  claim?: Claim;
}

export interface StepReport extends CallReport {
  id: string;
  status: StepStatus;
  output?: Json;
  error?: string;
  child?: string;
}

export interface ApprovalReport extends CallReport, Pick<Approval, "kind" | "step" | "reasons"> {
  id: string;
  run: string;
  agent: string;
  workspace: string;
  requestedAt: string;
  /** When a veto window closes. */
  until?: string;
  reasons: string[];
  /** The later steps that approving the whole plan would cover. */
  later: (CallReport & { step: string })[];
}

export interface RunSummary {
  run: string;
  agent: string;
  status: RunStatus;
  name?: string;
  startedAt: string;
}

export interface RunReport extends RunSummary {
  workspace: string;
  reason?: string;
  steps: StepReport[];
  /** The first open approval, of the run or of a run that it waits for. */
  approval?: string;
  left: Leftover[];
}

export async function reportOf(log: EventLog, run: string): Promise<RunReport> {
  const { watch, report } = watchForReport(log, run);
  await watch.catchUp();
  return report();
}

/** For those who follow a run anyway: `report` tells of what the watch has read, without reading it again. */
export function watchForReport(
  log: EventLog,
  run: string,
  listener?: WatchListener,
): { watch: RunWatch; report(): RunReport } {
  const outputs = new Map<string, Json>();
  const watch = new RunWatch(log, run, (source, event, state) => {
    if (source === run && event.type === "step.finished" && event.data.part === "main")
      outputs.set(event.data.step, event.data.output);
    listener?.(source, event, state);
  });
  return { watch, report: () => reportFrom(run, watch, outputs) };
}

function reportFrom(run: string, { state, status, tree }: RunWatch, outputs: ReadonlyMap<string, Json>): RunReport {
  const steps = state.steps.map(({ spec, status, check, error, child }): StepReport => {
    const call = check ? callOf(check) : { tool: spec.tool, args: spec.args };
    return { id: spec.id, status, ...call, claim: spec.claim, output: outputs.get(spec.id), error, child };
  });
  const reason = state.end?.reason ?? state.stopping?.reason ?? (state.paused ? "Its agent is paused." : undefined);
  const approval = tree.flatMap(([, each]) => openApprovals(each))[0]?.approval;
  return {
    ...summaryOf(run, state, status),
    workspace: state.start.workspace,
    reason,
    steps,
    approval,
    left: state.end?.left ?? [],
  };
}

const runsInQuery = 125;

/** Newest first. `before` is a position in the log. */
export async function* listRuns(
  log: EventLog,
  { before, agent }: { before?: number; agent?: string } = {},
): AsyncGenerator<RunSummary> {
  for await (const page of log.pages({ types: ["run.started"], newestFirst: true, before })) {
    const wanted = page.filter(({ data }) => (agent ?? data.agent) === data.agent);
    while (wanted.length > 0) {
      const starts = wanted.splice(0, runsInQuery);
      const streams = starts.map(({ stream }) => stream);
      // A finished run says how it ended in its last event, which saves reading the rest.
      const endings = await log.endings(streams, "run.ended");
      for (const start of starts) {
        const [run, ending] = [runOfStream(start.stream) ?? start.stream, endings.get(start.stream)];
        const { state, status } = ending
          ? { state: initialState(start), status: ending.data.status }
          : await new RunWatch(log, run).catchUp();
        yield summaryOf(run, state, status);
      }
    }
  }
}

/** Oldest first. */
export async function unfinishedRuns(log: EventLog): Promise<string[]> {
  return [...(await log.streamLengths("run.ended")).keys()].flatMap((stream) => runOfStream(stream) ?? []);
}

export async function* listApprovals(log: EventLog): AsyncGenerator<ApprovalReport> {
  for await (const [run, state] of unfinishedStates(log)) yield* approvalsOf(run, state);
}

/** The open approvals of a run and of the runs that it waits for. */
export async function approvalsUnder(log: EventLog, run: string): Promise<ApprovalReport[]> {
  return (await new RunWatch(log, run).catchUp()).tree.flatMap(([id, state]) => approvalsOf(id, state));
}

function summaryOf(run: string, { start, startedAt }: RunState, status: RunStatus): RunSummary {
  return {
    run,
    agent: start.agent,
    status,
    name: start.name ?? start.goal?.text,
    startedAt: new Date(startedAt).toISOString(),
  };
}

export function approvalsOf(run: string, state: RunState): ApprovalReport[] {
  return openApprovals(state).map(({ approval, kind, step, reasons, requestedAt, until }) => {
    const { check, spec } = stepOf(state, step);
    const later = (state.asks ?? []).filter(
      (ask) => kind === "plan" || (ask.step !== step && stepOf(state, ask.step).status === "pending"),
    );
    return {
      id: approval,
      run,
      agent: state.agent,
      workspace: state.start.workspace,
      kind,
      step,
      ...(check ? callOf(check) : { tool: spec.tool, args: spec.args }),
      claim: spec.claim,
      reasons,
      requestedAt: new Date(requestedAt).toISOString(),
      until: until === undefined ? undefined : new Date(until).toISOString(),
      later: later.map((ask) => ({ step: ask.step, ...callOf(ask) })),
    };
  });
}

function callOf({ case: { action, effects, undo, verify }, decision: { verdict, cost, reasons } }: Check): CallReport {
  return { ...action, verdict, cost: peak(cost), effects, reasons, undo: undo?.action, verify: verify?.action };
}

export async function assertRunExists(log: EventLog, run: string): Promise<void> {
  if ((await log.head(runStream(run))).version === 0) throw unknownRun(run);
}
