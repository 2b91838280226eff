import { clip, describeAction, formatDuration, type RunState, stepOf } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";
import { badge, type Line, line, type Piece } from "./line.ts";

const wordWidth = 9;
const longestDetail = 300;

/** What an event means to someone who is watching the run. Most say nothing new. */
export function progressOf(event: LoggedEvent, state: RunState): Line[] {
  const indent = "  ".repeat(state.start.ancestors?.length ?? 0);
  const about = (step: string, word: string, ...rest: Piece[]): Line =>
    line(indent, ["dim", `${step.padStart(3)} `], badge(word, wordWidth), ...rest);
  const aside = (text: string): Line => line(indent, " ".repeat(4 + wordWidth), ["dim", clip(text, longestDetail)]);

  switch (event.type) {
    case "plan.proposed":
      return event.data.text && !event.data.end ? [about("", "plan", clip(event.data.text, longestDetail))] : [];
    case "step.checked": {
      const { step, decision, case: subject } = event.data;
      const reasons = decision.verdict === "allow" && decision.sources.length === 0 ? [] : decision.reasons;
      const isApproved =
        decision.verdict === "ask" &&
        stepOf(state, step).grants?.some((grant) => grant.fingerprint === event.data.fingerprint);
      const action = clip(describeAction(subject.action), longestDetail);
      if (isApproved) return [about(step, "approved", action)];
      return [about(step, decision.verdict, action), ...(decision.verdict === "ask" ? [] : reasons.map(aside))];
    }
    case "step.started":
      return event.data.call
        ? [about(event.data.step, event.data.part, clip(describeAction(event.data.call.action), longestDetail))]
        : [];
    case "step.finished":
      return event.data.ok ? [] : [about(event.data.step, "failed", clip(event.data.error ?? "", longestDetail))];
    case "step.invalid":
      return [about(event.data.step, "failed", event.data.error)];
    case "step.skipped":
      return [about(event.data.step, "skipped", event.data.reason)];
    case "step.reset":
      return [about(event.data.step, "again", event.data.reason)];
    case "step.deferred":
      return [about(event.data.step, "waiting", event.data.reason)];
    case "step.suspended": {
      const { step, child, until = event.at } = event.data;
      return [about(step, "waiting", child ? `for run ${child}` : `for ${timeUntil(until, event)}`)];
    }
    case "step.undone":
      return [
        about(
          event.data.step,
          "undone",
          clip(
            describeAction(stepOf(state, event.data.step).acts.main?.action ?? stepOf(state, event.data.step).spec),
            longestDetail,
          ),
        ),
      ];
    case "approval.requested": {
      const { step, until, approval } = event.data;
      return until
        ? [about(step, "waiting", `It runs in ${timeUntil(until, event)}, unless vetoed: qualm reject ${approval}`)]
        : [];
    }
    case "approval.answered":
      return event.data.approved
        ? []
        : [about(event.data.step, "rejected", `by ${event.data.by}`, event.data.reason && `: ${event.data.reason}`)];
    case "run.handed_over":
      return [about("", "handover", `Agent ${event.data.agent} takes over.`)];
    case "scar.formed":
      return [about("", "scar", event.data.story)];
    case "breaker.opened":
      return [about("", "breaker", event.data.reason)];
    default:
      return [];
  }
}

/** The clock can tick between setting a time and logging it, which would make "60 minutes" of an hour. */
function timeUntil(until: number, { at }: LoggedEvent): string {
  const stepMs = until - at > 900 ? 100 : 1;
  return formatDuration(Math.ceil((until - at) / stepMs) * stepMs);
}
