import { hasTag, isChange } from "../effect.ts";
import type { TimedEvent } from "../events/event.ts";
import { overlaps } from "../resource.ts";
import { keptOutput, rememberSecrets } from "./outputs.ts";
import { type RunState, type StepState, stepOf, update } from "./state.ts";

export function evolveStep(state: RunState, event: TimedEvent): void {
  switch (event.type) {
    case "step.checked": {
      const step = stepOf(state, event.data.step);
      step.check = event.data;
      if (event.data.decision.verdict === "deny")
        endBadly(state, step, "denied", event.data.decision.reasons.join(" "));
      return;
    }
    case "step.skipped":
      update(stepOf(state, event.data.step), { status: "skipped", error: event.data.reason });
      return;
    case "step.deferred":
      update(stepOf(state, event.data.step), { status: "pending", notBefore: event.data.until });
      return;
    case "step.invalid":
      endBadly(state, stepOf(state, event.data.step), "failed", event.data.error);
      return;
    case "step.started":
      start(state, event);
      return;
    case "step.captured": {
      const act = stepOf(state, event.data.step).acts[event.data.part];
      if (act) act.capture = event.data.capture;
      return;
    }
    case "step.suspended": {
      const { step, until, child, lent } = event.data;
      update(stepOf(state, step), { status: "suspended", notBefore: until, child, lent });
      return;
    }
    case "step.finished":
      finish(state, event);
      return;
    case "step.reset":
      reset(stepOf(state, event.data.step), event);
      return;
    case "step.undone":
      if (!event.data.partly) update(stepOf(state, event.data.step), { status: "undone", approval: undefined });
      return;
  }
}

/** A plan has no way round a step that went wrong, so it rolls back. A planner is told, and plans again. */
export function endBadly(
  state: RunState,
  step: StepState,
  status: "failed" | "denied" | "rejected",
  error: string,
): void {
  update(step, { status, error, approval: undefined });
  if (state.start.goal || state.start.session) return;
  const reason = `Step ${step.spec.id} ${status === "failed" ? "failed" : `was ${status}`}: ${error}`;
  state.stopping ??= { status: status === "failed" ? "rolled_back" : "denied", reason };
}

/** The step's own action has succeeded. */
export function succeed(state: RunState, step: StepState): void {
  if (step.spec.verify) step.status = "verifying";
  else complete(state, step);
}

function complete(state: RunState, step: StepState): void {
  update(step, { status: "completed", error: undefined });
  if (!step.spec.commit) return;
  for (const earlier of state.acted) earlier.committed ||= earlier.status === "completed";
}

function start(state: RunState, { data, at }: TimedEvent<"step.started">): void {
  const step = stepOf(state, data.step);
  const call = data.call ?? step.check?.case;
  if (!call) throw new Error(`Step ${data.step} started without a verdict.`);
  const { home, capture, idempotent } = data;
  step.acts[data.part] = {
    action: call.action,
    effects: call.effects,
    status: "running",
    startedAt: at,
    home,
    capture,
    idempotent,
    hostAsks: data.hostAsks,
  };
  if (data.part !== "main") return;

  update(step, { status: "running", approval: undefined, notBefore: undefined });
  step.approved = data.approval !== undefined;
  // An earlier attempt that was not restored may have changed the state that a new inverse would be built from.
  step.inverse ??= data.inverse;
  state.acted.add(step);
}

function finish(state: RunState, { data, at }: TimedEvent<"step.finished">): void {
  const step = stepOf(state, data.step);
  const act = step.acts[data.part];
  if (act) {
    act.status = data.ok ? "succeeded" : "failed";
    act.untouched = data.untouched;
    act.capture = data.capture ?? act.capture;
    if (step.status !== "suspended") state.spent.milliseconds += at - act.startedAt;
    const changes = act.effects.filter(isChange);
    for (const resource of state.stamps.keys()) {
      if (changes.some((effect) => overlaps(effect.resource, resource))) state.stamps.delete(resource);
    }
    rememberSecrets(
      state,
      data.output,
      act.effects.some((effect) => !isChange(effect) && hasTag(effect, "secret")),
    );
  }
  const error = data.error ?? "no reason was given";
  if (data.part === "undo") return;
  if (data.part === "verify") {
    if (data.ok) complete(state, step);
    else endBadly(state, step, "failed", `its verify failed: ${error}`);
    return;
  }

  state.spent.steps += 1 + (data.spent?.steps ?? 0);
  state.spent.tokens += data.spent?.tokens ?? 0;
  state.spent.milliseconds += data.spent?.milliseconds ?? 0;
  if (data.saw) state.stamps.set(data.saw.resource, data.saw.stamp);
  // An approval is used once: a retry asks again.
  update(step, { output: keptOutput(state, step, data.output), grants: undefined, notBefore: undefined });
  if (data.ok) succeed(state, step);
  else if (++step.failures <= (step.spec.retries ?? 0)) update(step, { status: "retrying", error });
  else endBadly(state, step, "failed", error);
}

function reset(step: StepState, { data }: TimedEvent<"step.reset">): void {
  if (data.restored) step.acts[data.part] = undefined;
  if (data.part === "main") update(step, { status: "pending", notBefore: data.until, child: undefined });
}
