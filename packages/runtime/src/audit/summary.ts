import { clip, describeAction, isJsonObject } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";

const longestSummary = 240;
/** What an event with no wording of its own is summed up by. */
const tellingFields = ["id", "name", "outcome", "story", "reason", "error", "text", "note"];

/** An event in one line. */
export function summaryOf(event: LoggedEvent): string {
  const parts = partsOf(event).filter((part) => typeof part === "string" && part !== "");
  return clip(parts.join(" · "), longestSummary);
}

function partsOf({ type, data }: LoggedEvent): unknown[] {
  switch (type) {
    case "run.started":
      return [
        data.name ?? data.goal?.text,
        `in ${data.workspace}`,
        data.fork && `forked from ${data.fork.run} at step ${data.fork.step}`,
      ];
    case "plan.proposed":
      return [data.text, ...data.steps.map(describeAction)];
    case "call.received":
      return [describeAction(data.step)];
    case "step.checked":
      return [data.decision.verdict, describeAction(data.case.action), ...data.decision.reasons];
    case "step.started":
      return [
        data.call && `${data.part}: ${describeAction(data.call.action)}`,
        data.approval && `approval ${data.approval}`,
      ];
    case "step.finished":
      return [data.part === "main" ? "" : data.part, data.ok ? "ok" : "failed", data.error];
    case "step.undone":
      return data.restored;
    case "approval.requested":
      return [data.approval, ...data.reasons];
    case "approval.answered":
      return [`${data.approved ? "approved" : "rejected"} by ${data.by}`, data.reason];
    case "run.ended":
      return [data.idle ? "idle" : data.status, data.reason];
    case "policy.applied":
      return [data.trial?.mode, `by ${data.by}`, data.approvedBy && `approved by ${data.approvedBy}`, data.note];
    case "grant.issued":
      return [data.id, `${data.verbs.join(", ")} on ${data.resource}`, `by ${data.by}`];
    default: {
      const fields: unknown = data;
      if (!isJsonObject(fields)) return [];
      return [...tellingFields.map((name) => fields[name]), fields.by && `by ${fields.by}`];
    }
  }
}
