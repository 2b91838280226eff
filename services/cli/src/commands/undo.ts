import { InputError } from "@qualm/core";
import {
  collectCaptures,
  previewUndo,
  previewWindow,
  type UndoReport,
  type UndoRequest,
  undoRun,
  undoWindow,
  type WindowReport,
} from "@qualm/runtime";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { canConfirm, confirm } from "../confirm.ts";
import { type JsonOption, person, withHost, withRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson } from "../output.ts";
import { undoLines } from "../render/report.ts";
import { type WindowOptions, withWindowOptions } from "./audit-options.ts";

type UndoOptions = JsonOption & WindowOptions & Omit<UndoRequest, "by"> & { dryRun?: boolean };

export function addUndoCommands(program: Command): void {
  withWindowOptions(program.command("undo"))
    .description("take a finished run back, or with --agent and --since, all that an agent did in that time")
    .argument("[run]")
    .option("--harm <why>", "record that it did damage, so that the fleet is wary of its like")
    .option("--step [id]", "only this step; without an id, the newest that is left")
    .option("--dry-run", "show the diff, and change nothing")
    .option("--force", "overwrite later changes, capturing them first")
    .option("--displaced", "bring back the later changes that --force overwrote")
    .option("--json", "print the result as JSON")
    .action(async (run: string | undefined, options: UndoOptions) => {
      const { refused } = await (run === undefined ? undoAgent(options) : undoOne(run, options));
      if (refused.length > 0) process.exitCode = exitCodes.failed;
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

async function undoOne(
  run: string,
  { json, dryRun, agent, since, until, ...options }: UndoOptions,
): Promise<UndoReport> {
  if ((agent ?? since ?? until) !== undefined) throw new InputError("Name either a run, or an agent and a time.");
  if (dryRun && options.displaced) throw new InputError("--displaced has no dry run.");
  const request = { ...options, by: person() };
  const report = await (dryRun
    ? withRuntime((runtime) => previewUndo(runtime, run, request))
    : withHost((runtime, host) => undoRun(runtime, host, run, request)));
  await (json ? printJson(report) : print(...undoLines(report, dryRun ?? false)));
  return report;
}

/** At a terminal, the preview comes first. */
async function undoAgent(options: UndoOptions): Promise<WindowReport> {
  const { agent, since, until = Date.now(), force, harm, json, dryRun = false } = options;
  if (agent === undefined || since === undefined) throw new InputError("Name a run, or give --agent and --since.");
  if (options.step || options.displaced) throw new InputError("--step and --displaced are for one run.");
  const request = { agent, since, until, force, harm, by: person() };
  const show = async (report: WindowReport, isPreview: boolean): Promise<WindowReport> => {
    const named = <Item extends { run: string; step: string }>(items: Item[]): Item[] =>
      items.map((item) => ({ ...item, step: `${item.step} of run ${item.run}` }));
    const lines = undoLines({ run: "", undone: named(report.undone), refused: named(report.refused) }, isPreview);
    await (json ? printJson(report) : print(...lines));
    return report;
  };
  if (dryRun || canConfirm(options)) {
    const preview = await show(await withRuntime((runtime) => previewWindow(runtime, request)), true);
    if (dryRun || preview.undone.length === 0) return preview;
    if (!(await confirm("Undo these?"))) throw new InputError("Nothing was undone.");
  }
  return show(await withHost((runtime, host) => undoWindow(runtime, host, request)), false);
}
