import { type BreakerSignal, formatDuration } from "@qualm/core";
import type { Circuit } from "./circuit.ts";

export type CountedSignal = Exclude<BreakerSignal, "alert">;

const counted: Record<CountedSignal, string> = {
  errors: "more failed changes than successful ones",
  burst: "changes that no capture covers",
  repairs: "restarts or other repairs",
  loop: "failures of the same call",
  doubt: "changes proposed with low confidence",
  budget: "spent budgets",
};

function subjectOf({ scope, target, signal }: Circuit): string {
  if (scope === "fleet") return "The fleet's breaker";
  if (scope !== "resource") return `The breaker on ${scope} ${target}`;
  return `The breaker on ${target}${signal === "repairs" ? " and the resources tied to it" : ""}`;
}

export function countReason(circuit: Circuit & { signal: CountedSignal }, count: number, withinMs: number): string {
  return `${subjectOf(circuit)} is open after ${count} ${counted[circuit.signal]} within ${formatDuration(withinMs)}.`;
}

export function probeReason(circuit: Circuit): string {
  return `${subjectOf(circuit)} is open again, as the change that probed it failed.`;
}

export function alertReason(circuit: Circuit, by: string, reason: string): string {
  return `${subjectOf(circuit)} was opened by ${by}: ${reason}${/[.!?]$/.test(reason) ? "" : "."}`;
}
