import type { EventLine } from "@qualm/runtime/views";
import type { JSX } from "preact";
import { clockTime } from "./format.ts";
import type { Tone } from "./marks.tsx";

const tones: Partial<Record<EventLine["type"], Tone>> = {
  "approval.requested": "warn",
  "step.undone": "info",
  "scar.formed": "bad",
  "breaker.opened": "bad",
  "breaker.tripped": "bad",
  "drift.alerted": "bad",
};

export function EventRow({ event: { at, type, agent, summary } }: { event: EventLine }): JSX.Element {
  return (
    <>
      <time class="soft mono" dateTime={at}>
        {clockTime(at)}
      </time>
      <span class={`event-type mono ${tones[type] ?? ""}`}>{type}</span>
      <span class="event-agent clipped">{agent}</span>
      <span class="soft clipped">{summary}</span>
    </>
  );
}
