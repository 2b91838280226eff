import { InputError } from "@qualm/core";
import { decisionRecords, readPolicy, replay, stateAt } from "@qualm/runtime";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson } from "../output.ts";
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
