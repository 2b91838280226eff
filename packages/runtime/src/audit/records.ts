import {
  type Action,
  type Case,
  type Claim,
  type Decision,
  type EventData,
  InputError,
  isChange,
  type Readings,
  runStream,
  type Step,
} from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";
import { assertRunExists } from "../operations/report.ts";
import type { History } from "./history.ts";
import { type Outcome, Outcomes } from "./outcomes.ts";

/** All that the log knows of one verdict: what it rested on, and what came of it. */
export interface DecisionRecord extends Decision {
  run: string;
  step: string;
  agent: string;
  position: number;
  at: string;
  goal?: string;
  action: Action;
  /** What the planner said of it, with its confidence. */
  claim?: Claim;
  /** What the planner offered for this step, the chosen one first. */
  candidates?: EventData<"plan.ranked">["candidates"];
  evidence: Omit<Case, "action" | "agent" | "readings">;
  readings: Readings;
  policy: number;
  approver?: { by: string; approved: boolean; reason?: string };
  /** Whether the action began on this verdict, and what it then changed or may have. */
  started: boolean;
  touched: string[];
  outcome: Outcome | "pending";
  error?: string;
  undone: boolean;
  erased?: true;
}

/** In order. A step has several if it was checked again, for instance after an approval. */
export async function decisionRecords({ log }: History, run: string, onlyStep?: string): Promise<DecisionRecord[]> {
  await assertRunExists(log, run);
  const recorder = new Recorder(run, await Outcomes.of(log, { run }));
  for await (const event of log.read(runStream(run))) recorder.apply(event);
  const records = recorder.records.filter(({ step }) => (onlyStep ?? step) === step);
  if (onlyStep === undefined || records.length > 0) return records;
  throw new InputError(
    `Run ${run} has no verdict on a step ${JSON.stringify(onlyStep)}. \`qualm show ${run}\` lists its steps.`,
  );
}

class Recorder {
  readonly records: DecisionRecord[] = [];
  readonly #run: string;
  readonly #outcomes: Outcomes;
  readonly #latest = new Map<string, DecisionRecord>();
  readonly #claims = new Map<string, Claim | undefined>();
  readonly #candidates = new Map<string, DecisionRecord["candidates"]>();
  readonly #answers = new Map<string, DecisionRecord["approver"]>();
  #goal: string | undefined;

  constructor(run: string, outcomes: Outcomes) {
    this.#run = run;
    this.#outcomes = outcomes;
  }

  apply(event: LoggedEvent): void {
    const { type, data } = event;
    const record = "step" in data && typeof data.step === "string" ? this.#latest.get(data.step) : undefined;
    if (type === "run.started") this.#goal = data.goal?.text;
    if (type === "run.started" || type === "plan.proposed") this.#plan(data.steps);
    else if (type === "call.received") this.#plan([data.step]);
    else if (type === "plan.ranked") this.#candidates.set(data.step, data.candidates);
    else if (type === "step.checked") this.#check(event);
    else if (type === "approval.answered") {
      const approver = { by: data.by, approved: data.approved, reason: data.reason };
      this.#answers.set(data.approval, approver);
      if (record) record.approver = approver;
    } else if (record) this.#follow(record, event);
  }

  #plan(steps: readonly Step[]): void {
    for (const { id, claim } of steps) this.#claims.set(id, claim);
  }

  #check({ data, position, at, isErased }: LoggedEvent<"step.checked">): void {
    const { step, policy, decision } = data;
    const { action, agent, readings = {}, ...evidence } = data.case;
    const outcome = this.#outcomes.of(this.#run, step, decision.verdict);
    const record: DecisionRecord = {
      run: this.#run,
      step,
      agent,
      position,
      at: new Date(at).toISOString(),
      goal: this.#goal,
      action,
      claim: this.#claims.get(step),
      candidates: this.#candidates.get(step),
      evidence,
      readings,
      policy,
      ...decision,
      started: false,
      touched: [],
      outcome: outcome === "ran" ? "pending" : outcome,
      undone: false,
      erased: isErased,
    };
    this.records.push(record);
    this.#latest.set(step, record);
  }

  #follow(record: DecisionRecord, { type, data }: LoggedEvent): void {
    if (type === "step.started" && data.part === "main") {
      record.started = true;
      record.touched = [...new Set(record.evidence.effects.filter(isChange).map(({ resource }) => resource))];
      // The yes may have been given to the whole plan, at another step.
      if (data.approval !== undefined) record.approver = this.#answers.get(data.approval);
      if (record.outcome === "unanswered") record.outcome = "approved";
    } else if (type === "step.finished" && data.part !== "undo") {
      record.error ??= data.error;
      if (data.untouched && data.part === "main") record.touched = [];
      if (record.outcome === "pending") record.outcome = data.ok ? "ran" : "failed";
    } else if (type === "step.undone") record.undone = !data.partly;
  }
}
