import {
  type Action,
  formatDuration,
  type Json,
  messageOf,
  type Outcome,
  type Part,
  type RunContext,
  type StepContext,
  type StepState,
} from "@qualm/core";
import type { Drive } from "../drive.ts";
import type { Call } from "../gate/call.ts";
import { placeOf } from "../gate/place.ts";
import { stampOfRead } from "../gate/stamps.ts";

const defaultTimeoutMs = 3_600_000;
/** The longest that a timer can be set for. */
const longestTimeoutMs = 2 ** 31 - 1;

export class CaptureError extends Error {
  override readonly name = "CaptureError";
}

export interface Acting {
  part: Part;
  approval?: string;
  hostAsks?: boolean;
  /** A person has accepted that the capture failed. */
  skipsCapture?: boolean;
  /** Called once the capture is made, to record what belongs in the same commit as the intent. */
  beforeStart?(): void;
  /** Turns what the tool returned into what counts. */
  judge?(outcome: Outcome): Outcome;
}

/**
 * Capture, log, act, log: the only place where a tool runs. The outcome is recorded but not committed.
 * Throws `CaptureError`, with nothing changed, if the capture fails. A hosted step is left running: the
 * session commits its intent, and only then lets the host act.
 */
export async function act(drive: Drive, step: StepState, call: Call, acting: Acting): Promise<Outcome> {
  const { runtime, run, interruption } = drive;
  const { part, approval, hostAsks } = acting;
  const { id } = step.spec;
  const stop = new AbortController();
  const timeoutMs = step.spec.timeoutMs ?? defaultTimeoutMs;
  const timer = setTimeout(
    () => stop.abort(new Error(`It timed out after ${formatDuration(timeoutMs)}.`)),
    Math.min(timeoutMs, longestTimeoutMs),
  );
  const interrupt = (): void => stop.abort(interruption.signal.reason);
  // A compensation is what cancelling leads to, so it is not itself cancelled.
  if (part !== "undo") interruption.signal.addEventListener("abort", interrupt);

  try {
    const context: StepContext = {
      assessment: call.assessment,
      idempotencyKey: part === "main" ? `${run.id}-${id}` : `${run.id}-${id}-${part}`,
      signal: stop.signal,
      ...placeOf(runtime, run.state.start.workspace),
    };
    const { capture, inverse } = await prepare(call, context, acting, step);
    const { effects, idempotent } = call.assessment;
    // An earlier attempt that was not restored may have taken effect, whatever becomes of this one.
    const followsOther = step.acts[part] !== undefined && !step.acts[part].untouched;
    acting.beforeStart?.();
    const checked = part === "main" ? { approval, hostAsks } : { call: { action: call.action, effects } };
    run.record({
      type: "step.started",
      data: { step: id, part, ...checked, home: runtime.homeId(), capture, inverse, idempotent },
    });
    if (step.hosted && part === "main") return { ok: true, output: null };
    const { failedTries } = run;
    await run.commit();
    // An outage leaves the verdict and the capture old, and may have ended the lease.
    if (run.failedTries > failedTries && part === "main" && step.status === "running") {
      const reason = "The log was away before it began, so it is checked again.";
      run.record({ type: "step.reset", data: { step: id, part, reason, restored: !followsOther } });
      return { ok: false, output: null, untouched: true, error: reason };
    }

    const saw = stampOfRead(call);
    const record = (later: Json): Promise<void> => {
      run.record({ type: "step.captured", data: { step: id, part, capture: later } });
      return run.commit();
    };
    // The commit has read whatever people appended meanwhile.
    const isCalledOff =
      part !== "undo" &&
      (run.state.stopping?.status === "cancelled" || step.status === "rejected" || interruption.signal.aborted);
    const { captureFailure, ...result }: Outcome = isCalledOff
      ? { ok: false, output: null, untouched: true, error: "It was called off before it began." }
      : await runTool(call, { capture, record, ...context });
    // An approval is used once, so a step that has spent one fails instead.
    if (captureFailure && result.untouched && part === "main" && !approval && !stop.signal.aborted) {
      const reason = "Its changes could not be captured, so none were made.";
      run.record({ type: "step.reset", data: { step: id, part, reason, restored: true } });
      throw new CaptureError(captureFailure);
    }
    let outcome: Outcome = followsOther && capture === undefined ? { ...result, untouched: undefined } : result;
    if (!outcome.ok && stop.signal.aborted) outcome = { ...outcome, error: messageOf(stop.signal.reason) };
    outcome = acting.judge?.(outcome) ?? outcome;
    run.record({ type: "step.finished", data: { step: id, part, ...outcome, output: outcome.output ?? null, saw } });
    return outcome;
  } finally {
    clearTimeout(timer);
    interruption.signal.removeEventListener("abort", interrupt);
  }
}

async function prepare(
  { tool, args }: Call,
  context: StepContext,
  { part, skipsCapture }: Acting,
  step: StepState,
): Promise<{ capture?: Json; inverse?: Action }> {
  // Without an inverse the step is what its verdict took it for: something that can't be undone.
  const wantsInverse = part === "main" && !step.spec.undo && tool.inverse;
  const inverse = wantsInverse ? await tool.inverse?.(args, context).catch(() => undefined) : undefined;
  try {
    return { inverse, capture: skipsCapture ? undefined : await tool.capture?.(args, context) };
  } catch (cause) {
    throw new CaptureError(messageOf(cause), { cause });
  }
}

async function runTool({ tool, args }: Call, context: RunContext): Promise<Outcome> {
  try {
    return await tool.run(args, context);
  } catch (error) {
    return { ok: false, output: null, error: messageOf(error) };
  }
}
