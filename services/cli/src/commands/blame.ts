import { blame } from "@qualm/runtime";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { print, printJson, tell } from "../output.ts";
import { blameLines } from "../render/blame.ts";
import {
  type HistoryOptions,
  resource,
  type WindowOptions,
  withHistory,
  withHistoryOptions,
  withWindowOptions,
} from "./audit-options.ts";

export function addBlameCommand(program: Command): void {
  withHistoryOptions(withWindowOptions(program.command("blame")))
    .description("who changed a resource, and why that was allowed; newest first")
    .argument("<resource>", "a path or a URI", resource)
    .option("--limit <count>", "at most this many", wholeNumber, 50)
    .action(async (uri: string, options: HistoryOptions & WindowOptions & { limit: number }) => {
      const changes = await withHistory(options, (history) => blame(history, uri, options));
      for (const change of changes) await (options.json ? printJson(change) : print(...blameLines(change)));
      if (changes.length === options.limit) tell("There may be more: raise --limit.");
      else if (changes.length === 0) tell(`No step has changed ${uri}.`);
    });
}
