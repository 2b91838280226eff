import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The command that was built together with the benchmarks. */
export const program = join(import.meta.dirname, "../qualm.js");

export interface ScratchMachine {
  cwd: string;
  env: Record<string, string>;
}

/** Does `work` with an empty workspace, home and state folder. */
export async function onScratchMachine<Result>(work: (machine: ScratchMachine) => Promise<Result>): Promise<Result> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const [cwd, home] = [join(root, "app"), join(root, "user")];
  for (const folder of [cwd, home]) mkdirSync(folder);
  try {
    return await work({ cwd, env: { PATH: process.env.PATH ?? "", HOME: home, QUALM_HOME: join(root, "state") } });
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
