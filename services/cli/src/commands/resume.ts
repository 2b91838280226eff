import { cancelRun, rootOf, unfinishedRuns } from "@qualm/runtime";
import type { Command } from "commander";
import { type JsonOption, person, withHost } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { conclude, follow } from "../follow.ts";
import { tell } from "../output.ts";

export function addResumeCommands(program: Command): void {
  program
    .command("resume")
    .description("continue an unfinished run, or all of them")
    .argument("[run]")
    .option("--json", "print JSON Lines")
    .action((only: string | undefined, { json }: JsonOption) =>
      withHost(async (runtime, host) => {
        const since = Date.now();
        const unfinished = only === undefined ? await unfinishedRuns(runtime.log) : [only];
        // A parent takes its children along.
        const runs = unfinished.filter((run) => rootOf(run) === run || !unfinished.includes(rootOf(run)));
        if (runs.length === 0) tell("No run is unfinished.");
        // One that sleeps must not hold up the others.
        if (runs.length > 1) for (const run of runs) await host.wake(run);
        for (const run of runs) {
          const exitCode = await conclude(await follow(runtime, host, run, { json, since }), { json });
          if (!process.exitCode || exitCode === exitCodes.failed) process.exitCode = exitCode;
        }
      }),
    );

  program
    .command("cancel")
    .description("stop a run and roll it back")
    .argument("<run>")
    .option("--json", "print the result as JSON")
    .action((run: string, { json }: JsonOption) =>
      withHost(async (runtime, host) => {
        const since = Date.now();
        await cancelRun(runtime, run, person());
        const report = await follow(runtime, host, run, { json, since });
        await conclude(report, { json });
        process.exitCode = ["needs_attention", "completed"].includes(report.status) ? exitCodes.failed : exitCodes.done;
      }),
    );
}
