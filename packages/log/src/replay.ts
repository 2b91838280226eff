import { type Decision, decide, describeAction, type Policy, runStream, type Verdict } from "@qualm/core";
import type { EventLog } from "./event-log.ts";

export interface ReplayedDecision {
  step: string;
  action: string;
  was: Verdict;
  now: Verdict;
  reasons: Decision["reasons"];
}

/** Decides each of a run's checks again from its logged case alone: no tool, model or file is touched. */
export async function replayRun(
  log: EventLog,
  run: string,
  policyFor: (version: number) => Policy,
): Promise<ReplayedDecision[]> {
  const decisions: ReplayedDecision[] = [];
  for await (const event of log.read(runStream(run))) {
    if (event.type !== "step.checked") continue;
    const { verdict, reasons } = decide(log.reveal(event).data.case, policyFor(event.data.policy));
    const { step, case: shown, decision } = event.data;
    const action = describeAction(shown.action);
    decisions.push({ step, action, was: decision.verdict, now: verdict, reasons: log.redacted(reasons) });
  }
  return decisions;
}
