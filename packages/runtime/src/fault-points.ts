import type { TimedEvent } from "@qualm/core";

/** Such as `before:step.finished`, when a step has acted and the log doesn't know yet. */
export type FaultPoint = `${"before" | "after"}:${TimedEvent["type"]}`;

const isArmed = Boolean(process.env.QUALM_TEST_FAULT_POINTS);

/** Names the two sides of a commit, so that a module preloaded by the fault suite can stop the process just there. */
export function passFaultPoints(side: "before" | "after", events: readonly TimedEvent[]): void {
  if (!isArmed) return;
  const emitter: NodeJS.EventEmitter = process;
  for (const { type, data } of events) emitter.emit("qualm:fault-point", `${side}:${type}` satisfies FaultPoint, data);
}
