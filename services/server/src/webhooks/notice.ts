import { clip, describeAction, type EventType, type Json, runOfStream } from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { approvalsUnder } from "@qualm/runtime";

/** Something that a person should hear of. */
export interface Notice {
  type: string;
  timestamp: string;
  /** In Qualm's own words. */
  title: string;
  /** These quote agents and tools. */
  details: string[];
  run?: string;
  data: Json;
}

export const noticeTypes: readonly EventType[] = [
  "approval.requested",
  "approval.answered",
  "breaker.opened",
  "breaker.tripped",
  "breaker.reset",
  "drift.alerted",
  "run.ended",
];

const longestDetail = 2000;

/** Undefined for a run that ended well. Events are read without the key, so a notice holds no secret. */
export async function noticeOf(log: EventLog, event: LoggedEvent): Promise<Notice | undefined> {
  if (event.isErased) return undefined;
  const run = runOfStream(event.stream);
  const notice = (title: string, details: (string | undefined)[], more: Partial<Notice> = {}): Notice => ({
    type: event.type,
    timestamp: new Date(event.at).toISOString(),
    title,
    details: details.flatMap((detail) => (detail ? clip(detail, longestDetail) : [])),
    run,
    data: event.data as Json,
    ...more,
  });
  const { type, data } = event;
  switch (type) {
    case "approval.requested": {
      const open = (await approvalsUnder(log, `${run}`)).find(({ id }) => id === data.approval);
      const wish = open && `${open.agent} wants to run: ${describeAction(open)}`;
      const known = { ...data, agent: open?.agent, tool: open?.tool, effects: open?.effects, cost: open?.cost };
      return notice(`Approval ${data.approval} is needed`, [wish, ...data.reasons], { data: known });
    }
    case "approval.answered":
      return notice(`Approval ${data.approval} is ${data.approved ? "given" : "refused"}`, [
        `By ${data.by}`,
        data.reason,
      ]);
    case "breaker.opened":
    case "breaker.tripped":
      return notice("A breaker is open", [`${data.scope} ${data.target}`.trim(), data.reason]);
    case "breaker.reset":
      return notice("A breaker is closed", [`${data.scope} ${data.target}`.trim(), `By ${data.by}`]);
    case "drift.alerted":
      return notice("An agent is drifting", [data.agent, data.reason], { run: data.run });
    case "run.ended": {
      if (data.status !== "needs_attention") return undefined;
      const left = data.left.map(({ resource, reason }) => `${resource}: ${reason}`);
      return notice(`Run ${run} needs attention`, [data.reason, ...left], { type: "run.needs_attention" });
    }
    default:
      return undefined;
  }
}
