import { type Check, isChange, messageOf, type Outcome, type StepState } from "@qualm/core";
import { stepConditionHolds } from "@qualm/planner";
import type { Drive } from "../drive.ts";
import { actorOf } from "../gate/actor.ts";
import { type Gated, gate } from "../gate/gate.ts";
import { isOutage } from "../outage.ts";
import { act, CaptureError } from "./act.ts";
import { grantFor, requestApproval, whyAskedAgain } from "./approval.ts";
import { isControlCall, suspend } from "./control.ts";
import { feel } from "./feel.ts";
import { awaitLease, tryLease } from "./leases.ts";
import { resultsFor } from "./results.ts";

export interface Attempting extends Drive {
  /** The step's host puts a question to its own user before it runs the step, so the step doesn't wait here. */
  hostAsks?: boolean;
  /** Hears what the tool returned, which the run's state doesn't keep. */
  onOutcome?(outcome: Outcome): void;
}

/**
 * Checks a pending step and, if nothing holds it, acts. A step that has waited for a slot or a lease stays pending, so
 * that it is checked afresh.
 */
export async function attempt(drive: Attempting, step: StepState, captureFailure?: string): Promise<void> {
  const { runtime, run } = drive;
  const gated = await checkStep(drive, step, captureFailure);
  if (!gated) return;
  const { call, check } = gated;
  const recordCheck = (): void => run.record({ type: "step.checked", data: check });
  const grant = grantFor(step, check);

  if (check.decision.verdict === "deny") {
    recordCheck();
    return feel(drive, step, { outcome: "denied", story: check.decision.reasons.join(" ") });
  }
  const needsYes = check.decision.verdict === "ask" && !grant;
  if (needsYes && !drive.hostAsks) {
    if (isAlreadyAsked(step, check)) return;
    const reasons = [...whyAskedAgain(step, check), ...check.decision.reasons];
    recordCheck();
    return requestApproval(run, { kind: "step", step: step.spec.id, reasons });
  }
  const until = vetoWindowEnd(drive, step, gated);
  if (until !== undefined && !drive.hostAsks) {
    recordCheck();
    return requestApproval(run, { kind: "veto", step: step.spec.id, reasons: check.decision.reasons, until });
  }
  const hostAsks = needsYes || until !== undefined || undefined;
  if (!grant && !hostAsks && !(await isAdmitted(drive, gated))) return;
  if (isControlCall(call)) {
    recordCheck();
    return suspend(drive, step, call, grant?.approval);
  }

  const { effects } = call.assessment;
  const release = await tryLease(runtime, effects);
  if (!release) {
    const givesUp = (): boolean => drive.isLeaving() || drive.interruption.signal.aborted;
    await (await awaitLease(runtime, effects, givesUp))?.();
    return;
  }
  try {
    const acting = { approval: grant?.approval, skipsCapture: captureFailure !== undefined, beforeStart: recordCheck };
    const outcome = await act(drive, step, call, { part: "main", hostAsks, ...acting });
    if (step.hosted || step.status === "pending") return;
    const { ok, error } = outcome;
    drive.onOutcome?.(outcome);
    if (!ok && !drive.interruption.signal.aborted) await feel(drive, step, { outcome: "failed", story: error });
    if (step.status === "completed") await feel(drive, step, { outcome: "succeeded" });
    // An outcome that a crash would turn into a question for a person is not left waiting for company.
    if (effects.some(({ recovery }) => recovery === "impossible")) await run.commit();
    return;
  } catch (error) {
    if (!(error instanceof CaptureError)) throw error;
    captureFailure = error.message;
  } finally {
    await release();
  }
  if (!drive.interruption.signal.aborted) await attempt(drive, step, captureFailure);
}

async function checkStep(
  { runtime, run }: Drive,
  step: StepState,
  captureFailure?: string,
): Promise<Gated | undefined> {
  const { id, when } = step.spec;
  try {
    const results = run.state.start.session ? {} : resultsFor(run.state, step.spec);
    if (when === undefined || stepConditionHolds(when, results)) {
      return await gate(runtime, actorOf(run), step.spec, { purpose: "act", results, captureFailure });
    }
    run.record({ type: "step.skipped", data: { step: id, reason: `Its condition is false: ${when}` } });
  } catch (error) {
    // It is no fault of the step's if the log is what can't be reached: this throws then, and the step stays pending.
    if (isOutage(error)) await runtime.view.catchUp();
    run.record({ type: "step.invalid", data: { step: id, error: messageOf(error) } });
  }
  return undefined;
}

/** A session's call is checked anew each time that it is made, but the same question is put only once. */
function isAlreadyAsked({ approval, check: asked }: StepState, { fingerprint, decision }: Check): boolean {
  if (approval?.kind !== "step" || asked === undefined || asked.fingerprint !== fingerprint) return false;
  return decision.sources.every((source) => asked.decision.sources.includes(source));
}

/** When the step's veto window closes, if it has one that is yet to pass. */
function vetoWindowEnd({ runtime }: Drive, step: StepState, { check }: Gated): number | undefined {
  const isMedium = check.decision.verdict === "allow" && check.case.readings?.trust?.level === "medium";
  // The very yes that a step waited for can raise it to medium. It doesn't wait again.
  const isHalfTrusted = isMedium && !grantFor(step, check);
  const length = Math.max(
    step.spec.delayMs ?? 0,
    isHalfTrusted ? runtime.view.governance.policy().trust.vetoWindow : 0,
  );
  const hasPassed = step.window && step.window.fingerprint === check.fingerprint;
  return length === 0 || hasPassed ? undefined : Date.now() + length;
}

/** Whether it is this step's turn, where only a few may go first. The order of claims in the log decides. */
async function isAdmitted({ runtime, run }: Drive, { attempt }: Gated): Promise<boolean> {
  if (!attempt.effects.some(isChange)) return true;
  const { mood, governance, catchUp } = runtime.view;
  const admission = mood.admit(attempt, Date.now(), governance.policy());
  if (admission.kind === "wait") {
    run.record({
      type: "step.deferred",
      data: { step: attempt.step, until: admission.until, reason: admission.reason },
    });
  } else if (admission.kind === "claim") {
    run.record(admission.event);
    await run.commit();
    await catchUp();
  }
  return admission.kind === "go";
}
