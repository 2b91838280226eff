import { onTestFinished } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch.ts";
import { reportOf } from "../operations/report.ts";
import { startRun } from "../operations/start.ts";
import { undoRun } from "../operations/undo.ts";
import { openWorker } from "./fleet-history.ts";

export const effectOn = (verb, resource, recovery = "snapshot", more = {}) => ({ verb, resource, recovery, ...more });

/** One process on a fresh log, in which agents pretend to have effects. */
export async function openOffice(env = { QUALM_HOME: scratchFolder() }) {
  const { runtime, host, close } = await openWorker(env);
  onTestFinished(close);
  const folder = scratchFolder();
  return {
    env,
    runtime,
    host,
    async run(agent, ...effects) {
      await runtime.view.catchUp();
      const steps = effects.map((args, index) => ({ id: `${index + 1}`, tool: "pretend", args }));
      const run = await startRun(runtime, { folder, agent, steps });
      await host.settle(run);
      return reportOf(runtime.log, run);
    },
    async harm({ run }) {
      await undoRun(runtime, host, run, { by: "operator", harm: "It broke the shop." });
    },
  };
}
