import { actionSchema, InputError, messageOf } from "@qualm/core";
import { type Look, look, type Runtime, rehearseCommand, workspaceFor } from "@qualm/runtime";
import type { Command } from "commander";
import { commandLine, linesOf } from "../arguments.ts";
import { type JsonOption, withReadOnlyRuntime } from "../connect.ts";
import { exitCodeOfVerdict, exitCodes } from "../exit-codes.ts";
import { print, printJson, tell } from "../output.ts";
import { effectLines } from "../render/call.ts";
import { badge, line } from "../render/line.ts";
import { rehearsalLines } from "../render/rehearsal.ts";

interface CheckOptions extends JsonOption {
  agent?: string;
  jsonl?: boolean;
  rehearse?: boolean;
}

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("the verdict on a shell command, without running it")
    .argument("[command...]")
    .option("--agent <name>", "the agent that would act")
    .option("--jsonl", "read one {tool, args} a line from standard input")
    .option("--rehearse", "also run it confined on a throwaway layer, and show its exact changes")
    .option("--json", "print the result as JSON")
    .showHelpAfterError("Quote the command, or put -- before it: qualm check -- ls -la")
    .action((words: string[], options: CheckOptions) => {
      if (words.length > 0 === Boolean(options.jsonl)) throw new InputError("Give either a command or --jsonl.");
      if (options.jsonl && options.rehearse) throw new InputError("--rehearse takes one command, not --jsonl.");
      return withReadOnlyRuntime((runtime) =>
        options.jsonl ? checkLines(runtime, options) : checkCommand(runtime, commandLine(words), options),
      );
    });
}

async function checkCommand(runtime: Runtime, command: string, { agent, json, rehearse }: CheckOptions): Promise<void> {
  const where = { agent, folder: process.cwd() };
  const result = await look(runtime, { tool: "shell", args: { command } }, where);
  const rehearsal = rehearse && result.verdict !== "deny" ? await rehearseCommand(runtime, command, where) : undefined;
  process.exitCode = exitCodeOfVerdict[result.verdict];
  if (json) return void (await printJson({ ...result, rehearsal }));
  print(
    line(badge(result.verdict), ["dim", `  cost ${result.cost.toFixed(2)}`]),
    ...result.reasons.map((reason) => line(reason)),
    ...effectLines(result.effects),
    ...(rehearsal ? rehearsalLines(rehearsal) : []),
  );
}

/** Every line gets an answer, so that answers and lines stay paired. One that can't be read is denied. */
async function checkLines(runtime: Runtime, { agent }: CheckOptions): Promise<void> {
  const where = { agent, folder: process.cwd() };
  workspaceFor(runtime, where);
  let lineNumber = 0;
  for await (const text of linesOf("-")) {
    lineNumber++;
    if (text.trim() === "") continue;
    let result: Look;
    try {
      const { data: action } = actionSchema.safeParse(JSON.parse(text.trim()));
      if (!action) throw new InputError('expected {"tool": NAME, "args": {…}}');
      result = await look(runtime, action, where);
    } catch (error) {
      const reason = runtime.log.redacted(`line ${lineNumber}: ${messageOf(error)}`);
      tell(`qualm: ${reason}`);
      process.exitCode = exitCodes.badInput;
      result = { verdict: "deny", cost: 1, costs: {}, effects: [], reasons: [reason] };
    }
    if (!(await printJson(result))) return;
  }
}
