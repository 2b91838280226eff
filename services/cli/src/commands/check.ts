import { actionSchema, InputError } from "@qualm/core";
import { type Look, look, type Runtime, rehearseCommand, workspaceFor } from "@qualm/runtime";
import type { Command } from "commander";
import { commandLine } from "../arguments.ts";
import { type JsonOption, withReadOnlyRuntime } from "../connect.ts";
import { exitCodeOfVerdict } from "../exit-codes.ts";
import { answerLines } from "../json-lines.ts";
import { print, printJson } from "../output.ts";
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

function checkLines(runtime: Runtime, { agent }: CheckOptions): Promise<void> {
  const where = { agent, folder: process.cwd() };
  // An unknown agent is no line's fault.
  workspaceFor(runtime, where);
  return answerLines<Look>(
    runtime,
    (value) => {
      const { data: action } = actionSchema.safeParse(value);
      if (!action) throw new InputError('expected {"tool": NAME, "args": {…}}');
      return look(runtime, action, where);
    },
    (reason) => ({ verdict: "deny", cost: 1, costs: {}, effects: [], novelty: 0, reasons: [reason] }),
  );
}
