import { readFile } from "node:fs/promises";
import { InputError, messageOf } from "@qualm/core";
import { type Checkpoint, exportEvents, parseCheckpoint, verifyExport } from "@qualm/log";
import {
  assertRunExists,
  checkpointLog,
  erasePayloads,
  pruneRuns,
  rebuildProjections,
  verifyStore,
} from "@qualm/runtime";
import type { Command } from "commander";
import { duration, linesOf } from "../arguments.ts";
import { type JsonOption, person, withReadOnlyRuntime, withRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson, tell } from "../output.ts";
import { verificationLines } from "../render/audit.ts";
import { counted } from "../render/counted.ts";

export function addProofCommands(program: Command): void {
  program
    .command("export")
    .description("the log, or what one run's replay needs of it, as JSON Lines")
    .argument("[run]")
    .option("--json", "has no effect: an export is always JSON Lines")
    .action((run: string | undefined) =>
      withReadOnlyRuntime(async ({ log }) => {
        if (run !== undefined) await assertRunExists(log, run);
        for await (const event of exportEvents(log, run)) if (!(await printJson(event))) break;
      }),
    );

  program
    .command("verify")
    .description("check that no event has been edited, removed or reordered")
    .argument("[file]", "an export, or - for standard input (default: the log itself)")
    .option("--checkpoint <file>", "hold it against this (default for the log: the last one taken here)")
    .option("--signer <key>", "the public key that must have signed the checkpoint and every erasure")
    .option("--json", "print the result as JSON")
    .action(async (file: string | undefined, options: JsonOption & { checkpoint?: string; signer?: string }) => {
      const checkpoint = options.checkpoint === undefined ? undefined : await readCheckpoint(options.checkpoint);
      const anchors = { checkpoint, signer: options.signer };
      const result = await (file === undefined
        ? withReadOnlyRuntime((runtime) => verifyStore(runtime, anchors))
        : verifyExport(linesOf(file), anchors));
      await (options.json ? printJson(result) : print(...verificationLines(result)));
      if (!result.ok) process.exitCode = exitCodes.failed;
    });

  program
    .command("checkpoint")
    .description("verify the log, and print a signed record of it to keep elsewhere")
    .option("--json", "has no effect: a checkpoint is always JSON")
    .action(async () => {
      const { verification, checkpoint } = await withRuntime((runtime) => checkpointLog(runtime, person()));
      tell(...verificationLines(verification));
      if (checkpoint) {
        tell(`Signed by ${checkpoint.signer}.`);
        await printJson(checkpoint);
      } else process.exitCode = exitCodes.failed;
    });
}

export function addUpkeepCommands(program: Command): void {
  program
    .command("erase")
    .description("erase a finished run's arguments, outputs and texts from the log, for good")
    .argument("<run>")
    .requiredOption("--reason <why>", "goes in the log")
    .option("--step <id>", "only this step's")
    .option("--json", "print the result as JSON")
    .action(async (run: string, { json, ...request }: JsonOption & { reason: string; step?: string }) => {
      const result = await withRuntime((runtime) => erasePayloads(runtime, run, { ...request, by: person() }));
      await (json ? printJson(result) : print(`Erased payloads in ${counted(result.erased, "event")} of run ${run}.`));
    });

  program
    .command("prune")
    .description("drop old, finished runs from the log, for good")
    .requiredOption("--older-than <duration>", 'since their last event, such as "90d"', duration)
    .option("--dry-run", "count them, and change nothing")
    .option("--json", "print the result as JSON")
    .action(async ({ olderThan, dryRun, json }: JsonOption & { olderThan: number; dryRun?: boolean }) => {
      const result = await withRuntime((runtime) => pruneRuns(runtime, olderThan, person(), { dryRun }));
      const { runs, events, kept } = result;
      const text = `${dryRun ? "Would drop" : "Dropped"} ${counted(runs, "run")} with ${counted(events, "event")}. Old runs that are still needed: ${kept}.`;
      await (json ? printJson(result) : print(text));
    });

  program
    .command("rebuild")
    .description("derive every other table from the events again")
    .option("--json", "print the result as JSON")
    .action(async ({ json }: JsonOption) => {
      const result = await withRuntime(rebuildProjections);
      const text = `Rebuilt from ${counted(result.events, "event")} in ${counted(result.streams, "stream")}.`;
      await (json ? printJson(result) : print(text));
    });
}

async function readCheckpoint(file: string): Promise<Checkpoint> {
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    throw new InputError(`${file} can't be read: ${messageOf(error)}`);
  });
  return parseCheckpoint(text, file);
}
