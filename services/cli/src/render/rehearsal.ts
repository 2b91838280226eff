import type { Rehearsal } from "@qualm/tools";
import { block, type Line, line } from "./line.ts";

export function rehearsalLines({ exitCode, changes, diff }: Rehearsal): Line[] {
  return [
    line(),
    line(
      ["bold", "Rehearsal"],
      `: it exited with ${exitCode}, and would change ${changes.length === 1 ? "1 path" : `${changes.length} paths`}.`,
    ),
    ...changes.map(({ verb, path }) => line(["dim", `  ${verb.padEnd(7)}`], path)),
    ...(diff ? block("", diff) : []),
  ];
}
