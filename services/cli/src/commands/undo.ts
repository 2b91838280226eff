import { InputError } from "@qualm/core";
import { collectCaptures, previewUndo, type UndoRequest, undoRun } from "@qualm/runtime";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { type JsonOption, person, withHost, withRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson } from "../output.ts";
import { undoLines } from "../render/report.ts";

type UndoOptions = JsonOption & Omit<UndoRequest, "by"> & { dryRun?: boolean };

export function addUndoCommands(program: Command): void {
  program
    .command("undo")
    .description("take a finished run back")
    .argument("<run>")
    .option("--harm <why>", "record that it did damage, so that the fleet is wary of its like")
    .option("--step [id]", "only this step; without an id, the newest that is left")
    .option("--dry-run", "show the diff, and change nothing")
    .option("--force", "overwrite later changes, capturing them first")
    .option("--displaced", "bring back the later changes that --force overwrote")
    .option("--json", "print the result as JSON")
    .action(async (run: string, { json, dryRun, ...options }: UndoOptions) => {
      if (dryRun && options.displaced) throw new InputError("--displaced has no dry run.");
      const request = { ...options, by: person() };
      const report = await (dryRun
        ? withRuntime((runtime) => previewUndo(runtime, run, request))
        : withHost((runtime, host) => undoRun(runtime, host, run, request)));
      await (json ? printJson(report) : print(...undoLines(report, dryRun ?? false)));
      if (report.refused.length > 0) process.exitCode = exitCodes.failed;
    });

  program
    .command("gc")
    .description("drop the captures of old runs, which then can't be undone")
    .option("--keep-days <days>", "how long after a run's end (default: the policy's files.keepDays)", wholeNumber)
    .option("--json", "print the result as JSON")
    .action(({ json, keepDays }: JsonOption & { keepDays?: number }) =>
      withRuntime(async (runtime) => {
        const result = await collectCaptures(runtime, keepDays ?? runtime.view.governance.policy().files.keepDays);
        const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;
        await (json
          ? printJson(result)
          : print(`Freed ${megabytes(result.freedBytes)}; ${megabytes(result.keptBytes)} of captures are kept.`));
      }),
    );
}
