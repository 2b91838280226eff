import type { RestoreOptions } from "@qualm/runtime/backup";
import { type Command, Option } from "commander";
import type { JsonOption } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson, tell } from "../output.ts";
import { verificationLines } from "../render/audit.ts";
import { counted } from "../render/counted.ts";

export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("copy the log and this machine's captures, while runs go on")
    .argument("<folder>", "one that doesn't exist yet")
    .option("--key-file <file>", "also save the key, which is never in the backup, to this file")
    .option("--json", "print the result as JSON")
    .action(async (folder: string, { keyFile, json }: JsonOption & { keyFile?: string }) => {
      const { backUp } = await import("@qualm/runtime/backup");
      const report = await backUp(process.env, folder, keyFile);
      const { verification, captures, needsKey } = report;
      if (json) await printJson(report);
      else
        print(
          `Backed up the log and ${counted(captures, "captured file")} to ${report.folder}.`,
          ...verificationLines(verification),
        );
      if (needsKey && !keyFile)
        tell("The key is not in the backup, and restoring needs it. --key-file saves it apart.");
      if (!verification.ok) process.exitCode = exitCodes.failed;
    });

  program
    .command("restore")
    .description("restore a backup to an empty log, in SQLite or Postgres")
    .argument("<folder>")
    .option("--key-file <file>", "the key, unless QUALM_KEY or the state folder has it")
    .option("--captures-only", "for a further machine of a cluster whose log has been restored")
    .addOption(
      new Option("--without-key", "restore the log alone, giving up its secrets and captures").conflicts([
        "keyFile",
        "capturesOnly",
      ]),
    )
    .option("--json", "print the result as JSON")
    .action(async (folder: string, options: JsonOption & RestoreOptions) => {
      const { restore } = await import("@qualm/runtime/backup");
      const report = await restore(process.env, folder, options);
      const { events, captures, takenAt, held } = report;
      if (options.json) await printJson(report);
      else print(`Restored ${counted(events, "event")} and ${counted(captures, "captured file")}, as of ${takenAt}.`);
      if (held.length === 0) return;
      tell(
        "The fleet is paused: these runs were under way, and would repeat whatever they did after the backup.",
        ...held.map((run) => `  ${run}`),
        "Cancel those that went on, and then run `qualm fleet resume`.",
      );
    });
}
