import { exportEvents, replayRun, verifyExport, verifyLog } from "@qualm/log";
import { assertRunExists, readPolicy } from "@qualm/runtime";
import type { Command } from "commander";
import { linesOf } from "../arguments.ts";
import { type JsonOption, withReadOnlyRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson } from "../output.ts";
import { replayLines, verificationLines } from "../render/audit.ts";

export function addAuditCommands(program: Command): void {
  program
    .command("export")
    .description("the log, or one run's part of it, as JSON Lines")
    .argument("[run]")
    .option("--json", "has no effect: an export is always JSON Lines")
    .action((run: string | undefined) =>
      withReadOnlyRuntime(async ({ log }) => {
        if (run !== undefined) await assertRunExists(log, run);
        for await (const event of exportEvents(log, run)) if (!(await printJson(event))) break;
      }),
    );

  program
    .command("verify")
    .description("check that no event has been edited, removed or reordered")
    .argument("[file]", "an export, or - for standard input (default: the log itself)")
    .option("--json", "print the result as JSON")
    .action(async (file: string | undefined, { json }: JsonOption) => {
      const result = await (file === undefined
        ? withReadOnlyRuntime(({ log }) => verifyLog(log))
        : verifyExport(linesOf(file)));
      await (json ? printJson(result) : print(...verificationLines(result)));
      if (!result.ok) process.exitCode = exitCodes.failed;
    });

  program
    .command("replay")
    .description("decide a run's verdicts again from the log alone")
    .argument("<run>")
    .option("--policy <file>", "under this policy instead of the one that each had")
    .option("--json", "print the result as JSON")
    .action((run: string, options: JsonOption & { policy?: string }) =>
      withReadOnlyRuntime(async ({ log, view }) => {
        await assertRunExists(log, run);
        const other = options.policy === undefined ? undefined : (await readPolicy(options.policy)).policy;
        const decisions = await replayRun(log, run, (version) => other ?? view.governance.policy(version));
        const changed = decisions.filter(({ was, now }) => was !== now);
        await (options.json ? printJson({ decisions: decisions.length, changed }) : print(...replayLines(decisions)));
        // Under its own policy, a verdict that comes out differently is a fault.
        if (!other && changed.length > 0) process.exitCode = exitCodes.failed;
      }),
    );
}
