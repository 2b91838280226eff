import { spawnSync } from "node:child_process";
import { program, type ScratchMachine } from "../scratch-machine.ts";

/** Runs the built command to its end, and gives what it printed. */
export function qualm(machine: ScratchMachine, args: string[], input = "", exitCode = 0): string {
  const options = { ...machine, input, encoding: "utf8", maxBuffer: 2 ** 30 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], options);
  if (status === exitCode) return stdout;
  throw new Error(`qualm ${args[0]} exited with ${status}: ${stderr.slice(-2000)}${stdout.slice(-2000)}`);
}
