import type { TimedEvent } from "../events/event.ts";
import type { Check } from "../events/run.ts";
import { endBadly, succeed } from "./evolve-step.ts";
import { type RunState, stepOf, update } from "./state.ts";

export function evolveApproval(state: RunState, event: TimedEvent<"approval.requested" | "approval.answered">): void {
  if (event.type === "approval.answered") {
    answer(state, event);
    return;
  }
  const { kind, until } = event.data;
  const step = stepOf(state, event.data.step);
  state.approvalCount++;
  update(step, { status: "waiting", approval: { ...event.data, requestedAt: event.at }, notBefore: until });
  if (kind === "veto" && until !== undefined) step.window = { fingerprint: step.check?.fingerprint, until };
}

function answer(state: RunState, { data, at }: TimedEvent<"approval.answered">): void {
  const step = stepOf(state, data.step);
  const { kind } = data;
  if (!data.approved) {
    endBadly(state, step, "rejected", `${data.by} said no${data.reason ? `: ${data.reason}` : "."}`);
    return;
  }

  const grant = ({ step: id, fingerprint, decision }: Check): void => {
    if (fingerprint === undefined) return;
    const covered = stepOf(state, id);
    const { approval, expiresAt } = data;
    covered.grants = [...(covered.grants ?? []), { approval, fingerprint, sources: decision.sources, expiresAt }];
  };
  // A yes can cross with the close of its veto window, when the step is already under way.
  if (step.status === "waiting") update(step, { status: "pending", approval: undefined, notBefore: undefined });
  // A host that asks its own user tells of the yes only once the step has run.
  if (step.hosted && step.acts.main) step.approved = true;
  if (kind === "plan" || data.wholePlan) state.asks?.forEach(grant);
  if (kind === "veto" && step.window) step.window.until = at;
  if (kind === "unknown-outcome" && data.done && step.acts.main) {
    step.acts.main.status = "succeeded";
    succeed(state, step);
  } else if (step.check) grant(step.check);
}
