import { readdirSync, readFileSync } from "node:fs";

const tickMs = 10;

/** What a process and its ended children have used, which other work on the machine hardly changes. Linux only. */
export function processorMs(pid: number): number {
  const fields = (path: string): number[] => readFileSync(`/proc/${pid}/${path}`, "utf8").split(" ").map(Number);
  const [childUserTicks = 0, childSystemTicks = 0] = fields("stat").slice(15);
  const ownNs = readdirSync(`/proc/${pid}/task`).reduce(
    (sum, thread) => sum + (fields(`task/${thread}/schedstat`)[0] ?? 0),
    0,
  );
  return ownNs / 1e6 + (childUserTicks + childSystemTicks) * tickMs;
}
