import { clip, endStatusSchema } from "@qualm/core";
import { listRuns, reportOf } from "@qualm/runtime";
import { type Command, Option } from "commander";
import { wholeNumber } from "../arguments.ts";
import { type JsonOption, withReadOnlyRuntime } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { table } from "../render/line.ts";
import { reportLines } from "../render/report.ts";

interface RunsOptions extends JsonOption {
  agent?: string;
  status?: string;
  limit?: number;
}

const rowsInTable = 50;
const statuses = ["running", "waiting", ...endStatusSchema.options];

export function addRunsCommands(program: Command): void {
  program
    .command("runs")
    .description("list runs, newest first")
    .option("--agent <name>", "only this agent's")
    .addOption(new Option("--status <status>", "only those with this status").choices(statuses))
    .option("--limit <count>", `at most this many (default: ${rowsInTable}, or all with --json)`, wholeNumber)
    .option("--json", "print JSON Lines")
    .action((options: RunsOptions) =>
      withReadOnlyRuntime(async ({ log }) => {
        const { json, limit = json ? Number.POSITIVE_INFINITY : rowsInTable } = options;
        const rows: string[][] = [];
        let count = 0;
        for await (const summary of listRuns(log)) {
          const { run, agent, status, startedAt, name = "" } = summary;
          if ((options.agent ?? agent) !== agent || (options.status ?? status) !== status) continue;
          if (++count > limit || (json && !(await printJson(summary)))) break;
          if (!json) rows.push([run, agent, status, startedAt, clip(name, 60)]);
        }
        if (rows.length > 0) print(...table(["run", "agent", "status", "started", "name"], rows));
        if (json) return;
        if (count > limit) tell("There are more: raise --limit.");
        if (count === 0) tell(`There are no ${(options.agent ?? options.status) ? "such runs" : "runs"}.`);
      }),
    );

  program
    .command("show")
    .description("a run's steps, with their verdicts, reasons and outputs")
    .argument("<run>")
    .option("--json", "print the result as JSON")
    .action((run: string, { json }: JsonOption) =>
      withReadOnlyRuntime(async ({ log }) => {
        const report = await reportOf(log, run);
        await (json ? printJson(report) : print(...reportLines(report)));
      }),
    );
}
