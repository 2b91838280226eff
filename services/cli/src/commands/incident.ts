import { incidentOf } from "@qualm/runtime";
import { type Command, Option } from "commander";
import { duration } from "../arguments.ts";
import { print, printJson } from "../output.ts";
import { incidentBlocks } from "../render/incident.ts";
import { toHtml, toMarkdown } from "../render/incident-formats.ts";
import { block } from "../render/line.ts";
import { type HistoryOptions, save, withHistory, withHistoryOptions } from "./audit-options.ts";

interface IncidentOptions extends HistoryOptions {
  within?: number;
  out?: string;
  format?: "html" | "markdown";
}

export function addIncidentCommand(program: Command): void {
  withHistoryOptions(program.command("incident"))
    .description("a report on a run: what led to it, why it was allowed, what followed, what would have stopped it")
    .argument("<run>")
    .option("--within <duration>", "how far to look to either side (default: 24h)", duration)
    .addOption(new Option("-o, --out <file>", "write it to this file").conflicts("json"))
    .addOption(
      new Option("--format <format>", "default: html for a .html file, or else markdown").choices(["html", "markdown"]),
    )
    .action(async (run: string, options: IncidentOptions) => {
      const { json, within, out, format = /\.html?$/i.test(out ?? "") ? "html" : "markdown" } = options;
      const incident = await withHistory(options, (history) => incidentOf(history, run, within));
      if (json) return void (await printJson(incident));
      const text = (format === "html" ? toHtml : toMarkdown)(incidentBlocks(incident));
      if (out === undefined) return print(...block("", text));
      await save(out, text);
      print(`The report is in ${out}.`);
    });
}
