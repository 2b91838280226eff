import type { Json, Outcome, StepState } from "@qualm/core";
import type { Journal } from "../journal.ts";
import { type ApprovalReport, approvalsOf } from "../operations/report.ts";
import type { Runtime } from "../runtime.ts";

export interface CallResult {
  /** `waiting`: nothing has run. The same call, made again, goes on from here. */
  status: "completed" | "failed" | "denied" | "rejected" | "waiting";
  /** The step's id in the session's run. */
  step: string;
  output: Json;
  error?: string;
  /** Why the gate decided as it did. */
  reasons: string[];
  /** The question that a waiting call waits on, with its secrets redacted. */
  approval?: ApprovalReport;
  /** When a waiting call can go on without an answer. */
  until?: number;
}

const heldBack = "It is held back for now, by a rate limit or while another agent tries its like first.";

export function resultOf({ log }: Runtime, { id, state }: Journal, step: StepState, outcome?: Outcome): CallResult {
  const { status, error, check, spec, notBefore: until } = step;
  const shown = <Value>(value: Value): Value => log.redacted(value, state.secrets);
  const known = { step: spec.id, output: outcome?.output ?? null, reasons: shown(check?.decision.reasons ?? []) };
  if (status === "completed" || status === "running") return { ...known, status: "completed" };
  if (status === "pending") return { ...known, status: "waiting", reasons: [heldBack], until };
  if (status === "waiting") {
    const approval = shown(approvalsOf(id, state).find((each) => each.step === spec.id) ?? null) ?? undefined;
    return { ...known, status, reasons: approval?.reasons ?? known.reasons, approval, until };
  }
  return {
    ...known,
    status: status === "denied" || status === "rejected" ? status : "failed",
    error: error && shown(error),
  };
}
