import { clip } from "@qualm/core";
import type { ReplayedDecision, Verification } from "@qualm/log";
import { badge, type Line, line } from "./line.ts";

export function verificationLines({ ok, events, streams, faults }: Verification): Line[] {
  if (ok) return [line(["green", "Whole"], `: ${events} events in ${streams} streams match their hashes.`)];
  return [line(["red", "Not whole"], ":"), ...faults.map((fault) => line(`  ${fault}`))];
}

export function replayLines(decisions: readonly ReplayedDecision[]): Line[] {
  const lines = decisions.flatMap(({ step, action, was, now, reasons }) => [
    line(
      ["dim", `${step.padStart(3)} `],
      badge(was, 8),
      was === now ? "" : "→ ",
      badge(was === now ? "" : now, was === now ? 10 : 8),
      clip(action, 300),
    ),
    ...(was === now ? [] : reasons.map((reason) => line(" ".repeat(22), ["dim", reason]))),
  ]);
  const changed = decisions.filter(({ was, now }) => was !== now).length;
  return [...lines, line(`Verdicts decided again: ${decisions.length}. Changed: ${changed}.`)];
}
