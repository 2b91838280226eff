import { isDeepStrictEqual } from "node:util";
import {
  type Action,
  hasEnded,
  messageOf,
  type Outcome,
  openSteps,
  type StepState,
  stepOf,
  type Tool,
} from "@qualm/core";
import type { Drive } from "../drive.ts";
import type { Journal } from "../journal.ts";
import { advance } from "../steps/advance.ts";
import { type CallResult, resultOf } from "./result.ts";

/** Questions that no one answered, and hosted calls whose end was never reported. */
const mostLeftOpen = 32;

export interface Taking {
  /** The tool for this call, in place of any of the same name. */
  tool?: Tool;
  signal?: AbortSignal;
  hostAsks?: boolean;
}

export function isCallOf({ spec }: StepState, { tool, args }: Action): boolean {
  return spec.tool === tool && isDeepStrictEqual(spec.args, args);
}

/**
 * The step for a call: the open one that the same call left behind, or else a new one. A step that was cut short is
 * taken up too, so that making the call again can't double its effect unasked.
 */
export function stepFor(
  run: Journal,
  action: Action,
  inHand: ReadonlySet<string>,
  hosted?: StepState["hosted"],
): StepState {
  const left = openSteps(run.state).filter(({ spec }) => !inHand.has(spec.id));
  const same = left.find((step) => isCallOf(step, action) && !(step.hosted && step.acts.main));
  if (same) return same;
  for (const { spec, acts } of left.slice(0, -mostLeftOpen)) {
    const error = acts.main ? "Its outcome was never reported." : "The call was not made again.";
    run.record({ type: "step.invalid", data: { step: spec.id, error } });
  }
  const id = `${run.state.turnCount + 1}`;
  run.record({ type: "call.received", data: { step: { id, ...action }, hosted } });
  return stepOf(run.state, id);
}

/**
 * Takes a step as far as it goes without waiting for a person or a time. A call that `isRepeat` is checked
 * again even though it waits, as the policy may have changed.
 */
export async function takeFurther(
  shared: Drive,
  step: StepState,
  { tool, signal, hostAsks }: Taking,
  isRepeat: boolean,
): Promise<CallResult> {
  const { run } = shared;
  const runtime = tool
    ? { ...shared.runtime, tools: new Map(shared.runtime.tools).set(tool.name, tool) }
    : shared.runtime;
  const interruption = new AbortController();
  const causes = [shared.interruption.signal, ...(signal ? [signal] : [])];
  const interrupt = (): void => interruption.abort(causes.find(({ aborted }) => aborted)?.reason);
  let outcome: Outcome | undefined;
  const drive = { ...shared, runtime, interruption, hostAsks, onOutcome: (heard: Outcome) => (outcome = heard) };

  for (const cause of causes) cause.addEventListener("abort", interrupt);
  try {
    for (let isDue = isRepeat && step.approval?.kind === "step"; isDue || isReady(step); isDue = false) {
      const halt = runtime.view.governance.haltOf([run.state.agent]);
      const aborted = causes.find((cause) => cause.aborted);
      const error = halt ? `Agent ${run.state.agent} is ${halt}.` : aborted && messageOf(aborted.reason);
      if (error === undefined) await advance(drive, step);
      else run.record({ type: "step.invalid", data: { step: step.spec.id, error } });
    }
  } finally {
    for (const cause of causes) cause.removeEventListener("abort", interrupt);
  }
  return resultOf(runtime, run, step, outcome);
}

function isReady(step: StepState): boolean {
  if (hasEnded(step) || (step.notBefore ?? 0) > Date.now()) return false;
  if (step.status === "running") return !step.hosted;
  return step.status !== "waiting" || step.approval?.kind === "veto";
}
