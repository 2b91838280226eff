import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { experiments } from "@qualm/lab";
import { Argument, type Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import type { JsonOption } from "../connect.ts";
import { print, printJson } from "../output.ts";
import { table } from "../render/line.ts";

export function addLabCommand(program: Command): void {
  program
    .command("lab")
    .description("run a seeded experiment in a scratch folder, beside its baseline")
    .addArgument(new Argument("<name>", "the experiment").choices(Object.keys(experiments)))
    .showHelpAfterError()
    .option("--seed <number>", "the seed", wholeNumber, 1)
    .option("--json", "print the result as JSON")
    .action(async (name: string, { seed, json }: JsonOption & { seed: number }) => {
      const experiment = await experiments[name]?.();
      if (!experiment) return;
      const directory = await realpath(await mkdtemp(join(tmpdir(), "qualm-lab-")));
      const finding = await experiment
        .run({ seed, directory })
        .finally(() => rm(directory, { recursive: true, force: true }));
      if (json) return void (await printJson({ experiment: name, seed, ...finding }));
      const rows = finding.rows.map((row) => Object.values(row).map(String));
      print(experiment.description, "", ...table(Object.keys(finding.rows[0] ?? {}), rows), "");
      print(...(finding.plot ? [finding.plot, ""] : []), ...finding.notes);
    });
}
