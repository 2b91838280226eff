import type { EndStatus } from "../events/run.ts";
import { awaitsBudget } from "./lending.ts";
import { type Approval, hasEnded, type RunState, type StepState } from "./state.ts";

/** What the run loop does next. It holds ids and times only, as it goes into Temporal's history. */
export type Move = { do: "plan" | "check" | "execute" | "rollback" | "done" } | { do: "wait"; until?: number };

export type RunStatus = EndStatus | "running" | "waiting";

/** How far past the oldest unfinished step a step may start. It bounds the scan that follows every step. */
const lookahead = 256;

export function openSteps(state: RunState): StepState[] {
  // A session's calls don't wait for each other, so an old one that is open must hide none.
  const end = state.start.session ? undefined : state.firstOpen + lookahead;
  return state.steps.slice(state.firstOpen, end).filter((step) => !hasEnded(step));
}

/** The steps that `execute` can take further now. A step that is `running` here was cut short, or is in hand. */
export function readySteps(state: RunState, now: number): StepState[] {
  const open = openSteps(state);
  if (open[0]?.approval?.kind === "plan") return [];
  const isShort = awaitsBudget(state, open);
  return open.filter((step, index) => {
    if (step.status === "suspended" || isShort(step) || (step.notBefore ?? 0) > now) return false;
    if (step.status === "waiting" && step.approval?.kind !== "veto") return false;
    const { needs } = step.spec;
    return needs ? needs.every((id) => !open.some((other) => other.spec.id === id)) : index === 0;
  });
}

export function nextMove(state: RunState, now: number): Move {
  if (state.undoing) return { do: "rollback" };
  // Only the process that makes a session's call can carry it out.
  if (state.start.session) return { do: state.stopping ? "rollback" : openApprovals(state)[0] ? "wait" : "done" };
  if (state.end) return { do: "done" };
  if (state.stopping) return { do: "rollback" };
  if (state.paused) return { do: "wait" };
  if (!state.asks) return { do: "check" };
  const open = openSteps(state);
  if (open.length === 0) return { do: state.start.goal && state.summary === undefined ? "plan" : "execute" };
  if (readySteps(state, now).length > 0) return { do: "execute" };
  const until = Math.min(...open.map((step) => wakeTimeOf(step, now)));
  return Number.isFinite(until) ? { do: "wait", until } : { do: "wait" };
}

/** A step whose time has passed and that still isn't ready waits for a child, unless it is a sleep that has to end. */
function wakeTimeOf({ status, notBefore = Number.POSITIVE_INFINITY }: StepState, now: number): number {
  return notBefore > now || status === "suspended" ? notBefore : Number.POSITIVE_INFINITY;
}

export function openApprovals(state: RunState): Approval[] {
  return state.end || state.stopping ? [] : openSteps(state).flatMap((step) => step.approval ?? []);
}

/** A run is `waiting` when only a person, or a child run, can take it further. */
export function statusOf(state: RunState, now: number): RunStatus {
  const move = nextMove(state, now);
  if (move.do === "done") return state.end?.status ?? "completed";
  return move.do === "wait" && move.until === undefined ? "waiting" : "running";
}
