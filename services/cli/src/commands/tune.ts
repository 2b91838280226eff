import { tune, tunedPolicy } from "@qualm/runtime";
import type { Command } from "commander";
import { print, printJson, tell } from "../output.ts";
import { policyText } from "../render/policy-text.ts";
import { tuningLines } from "../render/tune.ts";
import {
  type HistoryOptions,
  save,
  type WindowOptions,
  withHistory,
  withHistoryOptions,
  withWindowOptions,
} from "./audit-options.ts";

export function addTuneCommand(program: Command): void {
  withHistoryOptions(withWindowOptions(program.command("tune")))
    .description("learn from the log's outcomes, and propose a cost scorer and γ, λ and τ")
    .option("-o, --out <file>", "write the current policy with the proposal in it")
    .action((options: HistoryOptions & WindowOptions & { out?: string }) =>
      withHistory(options, async (history) => {
        const { agent, since, until, json, out } = options;
        const tuning = await tune(history, { agent, since, until });
        await (json ? printJson(tuning) : print(...tuningLines(tuning)));
        if (out === undefined) return;
        await save(out, policyText(await tunedPolicy(history, tuning), out));
        tell(`The proposal is in ${out}. \`qualm policy apply --shadow\` tries it on live traffic.`);
      }),
    );
}
