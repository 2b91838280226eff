import { resolve } from "node:path";
import { InputError } from "@qualm/core";
import { decisionRecords, forkRun, readPolicy, replay, stateAt } from "@qualm/runtime";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { type JsonOption, withHost } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { conclude, follow } from "../follow.ts";
import { print, printJson, tell } from "../output.ts";
import { recordLines } from "../render/blame.ts";
import { replayReportLines, stateLines } from "../render/replay.ts";
import {
  type HistoryOptions,
  type WindowOptions,
  withHistory,
  withHistoryOptions,
  withWindowOptions,
} from "./audit-options.ts";

interface ReplayOptions extends HistoryOptions, WindowOptions {
  policy?: string;
  at?: number;
  limit?: number;
}

const rowsForFleet = 50;

export function addReplayCommands(program: Command): void {
  withHistoryOptions(withWindowOptions(program.command("replay")))
    .description("decide verdicts again from the log alone: a run's, an agent's or the fleet's")
    .argument("[run]")
    .option("--policy <file>", "under this policy instead of the one that each had")
    .option("--at <event>", "show the state after this event: its number in the run, or else its position", wholeNumber)
    .option("--limit <count>", "list at most this many changes; all are counted", wholeNumber)
    .action((run: string | undefined, options: ReplayOptions) =>
      options.at === undefined ? showReplay(run, options) : showState(run, options.at, options),
    );

  program
    .command("fork")
    .description("take a finished run up again from one of its steps, as a new run under today's policy")
    .argument("<run>")
    .argument("<step>")
    .option("--workspace <folder>", "work in this folder instead, such as a copy")
    .option("--json", "print the result as JSON")
    .action((source: string, step: string, { json, workspace }: JsonOption & { workspace?: string }) =>
      withHost(async (runtime, host) => {
        const run = await forkRun(runtime, source, step, workspace && resolve(workspace));
        tell(`Run ${run}`);
        process.exitCode = await conclude(await follow(runtime, host, run, { json, since: 0 }), { json });
      }),
    );

  withHistoryOptions(program.command("explain"))
    .description("all that a run's verdicts rested on, and what came of them")
    .argument("<run>")
    .argument("[step]")
    .action(async (run: string, step: string | undefined, options: HistoryOptions) => {
      for (const record of await withHistory(options, (history) => decisionRecords(history, run, step))) {
        await (options.json ? printJson(record) : print(...recordLines(record)));
      }
    });
}

async function showReplay(run: string | undefined, options: ReplayOptions): Promise<void> {
  const { agent, since, until, json, limit = json || run ? undefined : rowsForFleet } = options;
  const policy = options.policy === undefined ? undefined : (await readPolicy(options.policy)).policy;
  const listsAll = !json && run !== undefined;
  const report = await withHistory(options, (history) =>
    replay(history, { run, agent, since, until }, { policy, limit, listsAll }),
  );
  await (json ? printJson(report) : print(...replayReportLines(report)));
  // Under its own policy, a verdict that comes out differently is a fault.
  if (!policy && (report.totals?.changed ?? report.changed.length) > 0) process.exitCode = exitCodes.failed;
}

async function showState(run: string | undefined, at: number, options: ReplayOptions): Promise<void> {
  const other = (["policy", "agent", "since", "until"] as const).find((name) => options[name] !== undefined);
  if (other) throw new InputError(`--at shows how things really stood at one event, so it takes no --${other}.`);
  const state = await withHistory(options, (history) =>
    stateAt(history, run === undefined ? { position: at } : { run, version: at }),
  );
  await (options.json ? printJson(state) : print(...stateLines(state)));
}
