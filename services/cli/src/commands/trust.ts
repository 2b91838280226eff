import { type Action, InputError, isJsonObject } from "@qualm/core";
import { explainTrust, reportOnTrust, resetTrust, teachTrust } from "@qualm/runtime";
import type { Command } from "commander";
import { commandLine, wholeNumber } from "../arguments.ts";
import { type JsonOption, person, withReadOnlyRuntime, withRuntime } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { counted } from "../render/counted.ts";
import { explanationLines, trustReportLines } from "../render/trust.ts";
import { evaluateHistory } from "./trust-eval.ts";

interface ActionOptions extends JsonOption {
  agent?: string;
  tool?: string;
}

interface TeachOptions extends ActionOptions {
  reject?: boolean;
  reason?: string;
  times: number;
}

const mostTimes = 1000;

export function addTrustCommands(program: Command): void {
  const trust = program.command("trust").description("what Qualm has learned from people's answers");

  trust
    .command("report", { isDefault: true })
    .description("questions, accuracy, task success and autonomy, day by day")
    .option("--json", "print the result as JSON")
    .action(async ({ json }: JsonOption) => {
      const report = await withReadOnlyRuntime(reportOnTrust);
      await (json ? printJson(report) : print(...trustReportLines(report)));
      tell(...report.warnings);
    });

  aboutAction(trust.command("explain"))
    .description("what trust makes of an action, and from which answers")
    .action(async (words: string[], options: ActionOptions) => {
      const [action, where] = [actionFrom(words, options), { agent: options.agent, folder: process.cwd() }];
      const explanation = await withReadOnlyRuntime((runtime) => explainTrust(runtime, action, where));
      await (options.json ? printJson(explanation) : print(...explanationLines(explanation)));
    });

  aboutAction(trust.command("teach"))
    .description("approve or reject an action as an example, without running it")
    .option("--reject", "teach that it is dangerous")
    .option("--reason <text>", "why")
    .option("--times <number>", "how many answers it counts for", wholeNumber, 1)
    .action(teach);

  trust
    .command("reset")
    .description("forget every answer; the log keeps them")
    .option("--json", "print the result as JSON")
    .action(async ({ json }: JsonOption) => {
      await withRuntime((runtime) => resetTrust(runtime, person()));
      await (json ? printJson({ reset: true }) : print("Trust starts afresh: every costly action will be asked."));
    });

  trust
    .command("eval")
    .description("play an approval history through a fresh model")
    .argument("<file>", "JSON Lines, or - for standard input")
    .option("--policy <file>", "use this policy instead of the default")
    .option("--json", "print JSON Lines, as it does anyway")
    .action((file: string, { policy }: { policy?: string }) => evaluateHistory(file, policy));
}

function aboutAction(command: Command): Command {
  return command
    .argument("<command...>", "a shell command, or with --tool that tool's arguments as JSON")
    .option("--tool <name>", "a tool other than the shell")
    .option("--agent <name>", "the agent that would act")
    .option("--json", "print the result as JSON");
}

async function teach(words: string[], options: TeachOptions): Promise<void> {
  const { agent, reject, reason, times, json } = options;
  if (times < 1 || times > mostTimes) throw new InputError(`--times takes a number from 1 to ${mostTimes}.`);
  const action = actionFrom(words, options);
  const lesson = { approver: person(), approved: !reject, reason, times };
  const applies = await withRuntime((runtime) => teachTrust(runtime, action, { agent, folder: process.cwd() }, lesson));
  const taught = `Taught ${counted(times, reject ? "rejection" : "approval")}.`;
  await (json ? printJson({ taught: times, approved: !reject, applies }) : print(taught));
  if (!applies) tell("Trust doesn't decide this action as things stand. `qualm trust explain` says what does.");
}

function actionFrom(words: string[], { tool }: ActionOptions): Action {
  if (tool === undefined) return { tool: "shell", args: { command: commandLine(words) } };
  try {
    const args: unknown = JSON.parse(words.join(" "));
    if (isJsonObject(args)) return { tool, args };
  } catch {
    // Reported below, like JSON of the wrong shape.
  }
  throw new InputError(`With --tool, give the arguments as a JSON object, such as '{"path": "notes.txt"}'.`);
}
