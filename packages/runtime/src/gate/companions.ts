import {
  type Action,
  type AssessedAction,
  compensate,
  decide,
  type Effect,
  hasTag,
  messageOf,
  type Step,
  type StepState,
} from "@qualm/core";
import { fillIn, type StepResults } from "@qualm/planner";
import type { Runtime } from "../runtime.ts";
import type { Actor } from "./actor.ts";
import { assessCall, type Call, evidenceOf } from "./call.ts";

// A step's `undo` and `verify` are checked with the step, and once more when their own time comes.

/** Stands where the step's own result will go. */
const blank = "_result_";

export async function assessCompanion(
  runtime: Runtime,
  actor: Actor,
  step: Step,
  { tool, args }: Action,
  results: StepResults,
): Promise<AssessedAction> {
  const action = fillIn({ tool, args }, results, { [step.id]: blank });
  try {
    return evidenceOf(await assessCall(runtime, actor, action, false));
  } catch (error) {
    const note = `has an undo or verify that can't be checked yet (${messageOf(error)})`;
    return { action, effects: [{ verb: "unknown", resource: `tool:${tool}`, recovery: "impossible", note }] };
  }
}

/**
 * Why a companion may not run now, if it may not. What was checked with its step stays approved: no affect or breaker
 * is read. But a rule can have come to forbid it, or it can have come to do more.
 */
export function objectionTo(
  runtime: Runtime,
  actor: Actor,
  step: StepState,
  part: "undo" | "verify",
  call: Call,
  isVouchedFor: boolean,
): string | undefined {
  const now = evidenceOf(call);
  const { agent, principals } = actor;
  const { policies } = runtime.view.governance;
  const decision = decide({ ...now, agent, principals }, policies.get(policies.versionFor(agent)));
  if (decision.verdict === "deny") return `its ${part} is denied. ${decision.reasons.join(" ")}`;
  if (decision.verdict !== "ask" || isVouchedFor) return undefined;

  const before = step.check?.case[part];
  const grave = now.effects.filter((effect) => effect.recovery === "impossible" || hasTag(effect, "runs-later"));
  const besides = part === "undo" ? compensate(step.acts.main?.effects ?? [], grave).besides : grave;
  const hasSamePins = Object.entries(before?.pins ?? {}).every(([name, value]) => now.pins?.[name] === value);
  if (besides.every((effect) => hasSamePins && before?.effects.some((checked) => covers(checked, effect))))
    return undefined;
  return `its ${part} has changed since it was checked. ${decision.reasons.join(" ")}`;
}

function covers(checked: Effect, effect: Effect): boolean {
  if (checked.resource.startsWith("tool:")) return !hasTag(effect, "catastrophic");
  const [stem = "", ...rest] = checked.resource.split(blank);
  return (
    checked.verb === effect.verb && (rest.length > 0 ? effect.resource.startsWith(stem) : effect.resource === stem)
  );
}
