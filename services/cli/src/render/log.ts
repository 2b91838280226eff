import type { LogEntry } from "@qualm/runtime";
import { type Line, line } from "./line.ts";

export function entryLine({ position, at, stream, version, type, run = stream, step, agent, summary }: LogEntry): Line {
  return line(
    ["dim", `${`${position}`.padStart(6)} ${at} ${`${run}#${version}`.padEnd(20)} `],
    agent && `${agent} `,
    ["bold", type],
    step && ` ${step}`,
    summary && `  ${summary}`,
  );
}
