import type { Check, EventData, Grant, StepState } from "@qualm/core";
import { approvalId } from "../ids.ts";
import type { Journal } from "../journal.ts";

export function requestApproval(run: Journal, request: Omit<EventData<"approval.requested">, "approval">): void {
  run.record({
    type: "approval.requested",
    data: { approval: approvalId(run.id, run.state.approvalCount + 1), ...request },
  });
}

/** The yes that covers this very call and every objection to it, if a person has given one and it has not expired. */
export function grantFor(step: StepState, { fingerprint, decision }: Check): Grant | undefined {
  return step.grants?.find(
    (grant) =>
      grant.fingerprint === fingerprint &&
      grant.expiresAt > Date.now() &&
      decision.sources.every((source) => grant.sources.includes(source)),
  );
}

/** Why a person who has said yes is asked again. */
export function whyAskedAgain(step: StepState, { fingerprint }: Check): string[] {
  const earlier = step.grants?.at(-1);
  if (!earlier) return [];
  if (earlier.fingerprint !== fingerprint) return ["The call has changed since it was approved."];
  return [
    earlier.expiresAt <= Date.now() ? "Its approval has expired." : "There is a new objection since it was approved.",
  ];
}
