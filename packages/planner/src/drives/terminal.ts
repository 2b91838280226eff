import { hash } from "node:crypto";
import type { StepState, Turn } from "@qualm/core";

const longestCycle = 3;

/** The same for two steps that made the same call and got the same result. */
export function signatureOf({ spec, status, output, error }: StepState): string {
  return hash("sha1", JSON.stringify([spec.tool, spec.args, status, output, error]));
}

/** Whether the latest turns are one short cycle, gone round `rounds` times. Waiting between tries is polling. */
export function isLooping(turns: readonly Turn[], rounds: number): boolean {
  const signatures = turns.map(({ steps }) => steps.map(signatureOf).join());
  for (let length = 1; length <= longestCycle; length++) {
    const latest = signatures.slice(-length * rounds);
    const isCycle = latest.length === length * rounds && latest.every((each, index) => each === latest[index % length]);
    if (isCycle) return !turns.slice(-length).some(({ steps }) => steps.some(({ spec }) => spec.tool === "sleep"));
  }
  return false;
}
