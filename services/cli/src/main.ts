import { InputError, messageOf } from "@qualm/core";
import { CommanderError } from "commander";
import { exitCodes } from "./exit-codes.ts";
import { flush, tell } from "./output.ts";
import { buildProgram } from "./program.ts";

// `qualm runs | head` closes the pipe early, and a run that is under way must not die of it.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

async function main(): Promise<void> {
  try {
    await buildProgram().parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.badInput;
    else {
      tell(`qualm: ${messageOf(error)}`);
      process.exitCode = error instanceof InputError ? exitCodes.badInput : exitCodes.failed;
    }
  }
  await flush();
  // A client that is still trying to reach its server must not keep the command alive.
  process.exit();
}

// The cached build of this file is no module, so it can't await at its top level.
void main();
