import type { Rehearsal } from "@qualm/tools";
import { block, type Line, line } from "./line.ts";
import { outputLines } from "./report.ts";
import { shortPath } from "./resources.ts";

export function rehearsalLines({ exitCode, stdout, stderr, changes, diff }: Rehearsal): Line[] {
  return [
    line(),
    line(
      ["bold", "Rehearsal"],
      `: it exited with ${exitCode}, and would change ${changes.length === 1 ? "1 path" : `${changes.length} paths`}.`,
    ),
    ...outputLines({ stdout, stderr }),
    ...changes.map(({ verb, path }) => line(["dim", `  ${verb.padEnd(7)}`], shortPath(path))),
    ...(diff ? block("", diff) : []),
  ];
}
