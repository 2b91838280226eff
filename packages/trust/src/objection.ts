import type { EventData, Objection } from "@qualm/core";

const danger = /danger|unsafe|risk|never|destr[ou]|harm|forbid|not (?:allowed|safe)|data loss|\blose\b|break|broke/i;
const timing =
  /\bnot (?:right |just )?(?:now|yet|today|tonight)\b|\b(?:later|tomorrow|wait|hold off|too early|bad tim(?:e|ing)|next week)\b/i;
const manner = /\b(?:differently|(?:different|another|other|better) (?:way|approach)|instead|rather)\b/i;

/** What kind of no a rejection's words are. In doubt it is `dangerous`, which only makes Qualm more careful. */
export function objectionIn(reason = ""): Objection {
  if (danger.test(reason)) return "dangerous";
  const words = reason.replaceAll(/[-_]/g, " ");
  if (timing.test(words)) return "not-now";
  return manner.test(words) ? "differently" : "dangerous";
}

/** Whether an answer says anything of what is safe. "Not now" and "do it differently" don't. */
export function isLabel({ approved, kind, objection, reason }: EventData<"trust.answered">): boolean {
  return approved || kind === "harm" || (objection ?? objectionIn(reason)) === "dangerous";
}
