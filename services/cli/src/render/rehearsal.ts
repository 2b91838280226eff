import type { Rehearsal } from "@qualm/tools";
import { counted } from "./counted.ts";
import { block, type Line, line } from "./line.ts";
import { outputLines } from "./report.ts";
import { shortPath } from "./resources.ts";

export function rehearsalLines({ exitCode, stdout, stderr, changes, diff }: Rehearsal): Line[] {
  return [
    line(),
    line(["bold", "Rehearsal"], `: it exited with ${exitCode}, and would change ${counted(changes.length, "path")}.`),
    ...outputLines({ stdout, stderr }),
    ...changes.map(({ verb, path }) => line(["dim", `  ${verb.padEnd(7)}`], shortPath(path))),
    ...(diff ? block("", diff) : []),
  ];
}
