import { setTimeout as sleep } from "node:timers/promises";
import { InputError, verdicts } from "@qualm/core";
import { type History, type LogEntry, type LogQuery, readLog } from "@qualm/runtime";
import { type Command, Option } from "commander";
import { commaList, wholeNumber } from "../arguments.ts";
import { withRuntime } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { entryLine } from "../render/log.ts";
import { type HistoryOptions, resource, withHistory, withHistoryOptions, withWindowOptions } from "./audit-options.ts";

type LogOptions = HistoryOptions & Omit<LogQuery, "types"> & { type?: string[]; follow?: boolean };

const defaultLimit = 50;
const pageLength = 500;
const pollMs = 200;

export function addLogCommand(program: Command): void {
  withHistoryOptions(withWindowOptions(program.command("log")))
    .description("the latest events, oldest first")
    .argument("[run]", "only this run's, and those of the runs that it delegated")
    .option("--type <types>", "such as step.checked, or approval,scar", commaList)
    .addOption(new Option("--verdict <verdict>", "only decisions with this verdict").choices(verdicts))
    .option("--resource <resource>", "only decisions about this path or URI", resource)
    .option("--text <text>", "only events that hold this")
    .option(
      "--limit <count>",
      `the latest this many (default: ${defaultLimit}, or all of a run or a window)`,
      wholeNumber,
    )
    .option("-f, --follow", "go on with new events as they come")
    .action(async (run: string | undefined, options: LogOptions) => {
      if (options.follow && options.from) throw new InputError("An export doesn't grow, so it can't be followed.");
      const show = (history: History): Promise<void> => showLog(history, { ...options, run, types: options.type });
      // A log that isn't there yet has to be created before it can be followed.
      await (options.follow ? withRuntime(show) : withHistory(options, show));
    });
}

async function showLog(
  history: History,
  { json, follow, limit: wanted, ...query }: LogOptions & LogQuery,
): Promise<void> {
  const limit = wanted ?? (query.run === undefined && query.since === undefined ? defaultLimit : undefined);
  const show = async (entries: LogEntry[]): Promise<boolean> => {
    if (!json) print(...entries.map(entryLine));
    else for (const entry of entries) if (!(await printJson(entry))) return false;
    return process.stdout.writable;
  };

  let after = 0;
  if (limit !== undefined) {
    after = await history.log.lastPosition();
    const { entries, isFull } = await readLog(history, { ...query, before: after + 1, newestFirst: true, limit });
    if (isFull && wanted === undefined) tell("There may be earlier events: give --limit or --since.");
    if (!(await show(entries.reverse())) || !follow) return;
  }
  for (let isReading = true; isReading;) {
    const { entries, cursor, isFull } = await readLog(history, { ...query, after, limit: pageLength });
    after = cursor;
    isReading = (await show(entries)) && (isFull || follow === true);
    if (isReading && !isFull) await sleep(pollMs);
  }
}
