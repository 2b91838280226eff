import { execFileSync } from "node:child_process";

/** The live processes, by id, with their parents. */
function processTable(): Map<number, number> {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  const live = rows.map((row) => row.trim().split(/\s+/)).filter(([, , state]) => !state?.startsWith("Z"));
  return new Map(live.map(([pid, parent]) => [Number(pid), Number(parent)]));
}

/** A process and all its descendants. */
export function processTree(root: number): number[] {
  const table = [...processTable()];
  const below = (pid: number): number[] => [
    pid,
    ...table.filter(([, parent]) => parent === pid).flatMap(([child]) => below(child)),
  ];
  return below(root);
}

export function parentOf(pid: number): number {
  const parent = processTable().get(pid);
  if (parent === undefined) throw new Error(`No process has the id ${pid}.`);
  return parent;
}

export function stillAlive(pids: number[]): number[] {
  const table = processTable();
  return pids.filter((pid) => table.has(pid));
}
