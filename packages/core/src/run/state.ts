import type { Action, Step } from "../action.ts";
import type { Budget, Spend } from "../budget.ts";
import type { Effect } from "../effect.ts";
import type { EventData } from "../events/event.ts";
import type { Check, EndStatus, Part } from "../events/run.ts";
import type { Source } from "../gate/objection.ts";
import type { Json } from "../json.ts";

export type StepStatus =
  | "pending"
  /** For an answer. */
  | "waiting"
  | "running"
  /** Asleep, or waiting for a child run. */
  | "suspended"
  | "verifying"
  /** Failed, with a retry left. */
  | "retrying"
  | "completed"
  | "failed"
  | "denied"
  | "rejected"
  | "skipped"
  | "undone";

/** One attempt at one action. Still `running` when a run is loaded, its outcome is unknown. */
export interface Act {
  action: Action;
  effects: Effect[];
  status: "running" | "succeeded" | "failed";
  startedAt: number;
  home: string;
  capture?: Json;
  idempotent?: boolean;
  untouched?: boolean;
  hostAsks?: boolean;
}

export type Approval = EventData<"approval.requested"> & { requestedAt: number };

/** A person's yes to one call, and to the objections that they were shown. */
export interface Grant {
  approval: string;
  fingerprint: string;
  sources: Source[];
  expiresAt: number;
}

export interface StepState {
  spec: Step;
  status: StepStatus;
  failures: number;
  check?: Check;
  approval?: Approval;
  grants?: Grant[];
  /** The call whose veto window has opened, and when that closes. */
  window?: { fingerprint: string | undefined; until: number };
  /** Nothing happens to the step before this time. */
  notBefore?: number;
  child?: string;
  /** The share of the run's budget that its child holds. */
  lent?: Budget;
  hosted?: EventData<"call.received">["hosted"];
  acts: Partial<Record<Part, Act>>;
  inverse?: Action;
  /** A person let it run. */
  approved?: boolean;
  /** It lies before a commit point, so automatic rollback leaves it. */
  committed?: boolean;
  /** Kept only while something can still refer to it. */
  output?: Json;
  error?: string;
}

export interface Turn {
  text?: string;
  steps: StepState[];
}

export interface RunState {
  start: EventData<"run.started">;
  startedAt: number;
  agent: string;
  /** The agents that it acts for: those that delegated it or handed it over. Their limits bind it too. */
  principals: string[];
  steps: StepState[];
  stepsById: Map<string, StepState>;
  /** Every step before this index has ended. */
  firstOpen: number;
  /** Every step before this index has been shed: only the log has its details. */
  firstWhole: number;
  /** Steps in the order in which they first acted. Rollback goes the other way. */
  acted: Set<StepState>;
  /** Undefined until the plan is vetted. */
  asks?: Check[];
  approvalCount: number;
  /** The planner's latest turns, and how many there have been. In a session, each call is a turn. */
  turns: Turn[];
  turnCount: number;
  summary?: string;
  spent: Spend;
  /** Secrets that steps have read, to recognise them on their way out. */
  secrets: string[];
  hasReadSecrets: boolean;
  /** How files looked when the run last read them. */
  stamps: Map<string, string>;
  paused: boolean;
  /** Set when the run must roll back, with the status that it gets if that succeeds. */
  stopping?: { status: EndStatus; reason: string };
  undoing?: EventData<"run.undo_requested">;
  end?: EventData<"run.ended">;
  /** Each undo ends the run anew. */
  endCount: number;
}

/** A triggered run's payload is the output of a step of this id, which has ended before the run begins. */
export const triggerStepId = "trigger";

const endedStatuses: readonly StepStatus[] = ["completed", "failed", "denied", "rejected", "skipped", "undone"];

export function hasEnded(step: StepState): boolean {
  return endedStatuses.includes(step.status);
}

export function stepOf(state: RunState, id: string): StepState {
  const step = state.stepsById.get(id);
  if (!step) throw new Error(`The run has no step ${id}.`);
  return step;
}

export function update(step: StepState, changes: Partial<StepState>): void {
  Object.assign(step, changes);
}
