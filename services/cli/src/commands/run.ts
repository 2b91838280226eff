import { InputError, isJsonObject, type Json } from "@qualm/core";
import { checkPlan, modelFrom, readPlan, readTextFile, withoutReferences } from "@qualm/planner";
import { type RunReport, type RunRequest, type Runtime, reportOf, startRun } from "@qualm/runtime";
import type { Command } from "commander";
import { commandLine, duration, wholeNumber } from "../arguments.ts";
import { type JsonOption, withHost } from "../connect.ts";
import { exitCodeOfStatus } from "../exit-codes.ts";
import { conclude, follow } from "../follow.ts";
import { print, printJson, tell } from "../output.ts";
import { outcomeLines } from "../render/report.ts";

interface StartOptions extends JsonOption, Pick<RunRequest, "agent" | "workspace" | "host" | "review"> {
  detach?: boolean;
}

interface RunOptions extends StartOptions {
  goal?: string;
  model?: string;
  baseUrl?: string;
  maxSteps?: number;
  maxTokens?: number;
  maxTime?: number;
}

interface ExecOptions extends StartOptions {
  network?: boolean;
  writes?: string[];
  stdin?: boolean;
  timeout?: number;
}

type Task = Omit<RunRequest, "folder">;

export function addRunCommands(program: Command): void {
  withStartOptions(program.command("run"))
    .description("run a plan, or let a model plan")
    .argument("[file]", "a plan, in YAML or JSON; - for standard input")
    .option("--goal <text>", "what a model should achieve")
    .option("--model <name>", "anthropic/NAME or openai/NAME (default: the agent's, or QUALM_MODEL)")
    .option("--base-url <url>", "where that model is served")
    .option("--max-steps <count>", "the most steps", wholeNumber)
    .option("--max-tokens <count>", "the most tokens", wholeNumber)
    .option("--max-time <duration>", "the most working time", duration)
    .option("--review", "wait for approval of the vetted plan before its first step")
    .action(async (file: string | undefined, options: RunOptions) => {
      if ((file === undefined) === (options.goal === undefined))
        throw new InputError("Give either a plan file or --goal TEXT.");
      if (options.review && file === undefined)
        throw new InputError("--review needs a plan file: a model plans as it goes.");
      if (file !== undefined && (options.model ?? options.baseUrl) !== undefined)
        tell("--model and --base-url are for --goal. A plan's goals use their agent's model, or QUALM_MODEL.");
      await start(options, (runtime) => taskOf(runtime, file, options), conclude);
    });

  withStartOptions(program.command("exec"))
    .description("run one shell command")
    .argument("<command...>")
    .option("--network", "it needs the network, though its text doesn't show that")
    .option("--writes <path>", "a path outside the workspace that it changes; can be repeated", collect)
    .option("--stdin", "pass the text on standard input on to it")
    .option("--timeout <duration>", "stop it after this long (default: 1h)", duration)
    .showHelpAfterError("Quote the command, or put -- before it: qualm exec -- ls -la")
    .action(async (words: string[], options: ExecOptions) => {
      const steps = [await stepOf(commandLine(words), options)];
      await start(
        options,
        async ({ tools }) => ({ ...checkPlan({ steps }, [...tools.values()]), name: commandLine(words) }),
        concludeCommand,
      );
    });
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

async function stepOf(command: string, { network, writes, stdin, timeout }: ExecOptions): Promise<unknown> {
  const args = {
    command,
    ...(network && { network }),
    ...(writes && { writes }),
    ...(stdin && { stdin: await readTextFile("-") }),
  };
  return { ...withoutReferences({ tool: "shell", args }), ...(timeout !== undefined && { timeout: `${timeout}ms` }) };
}

function withStartOptions(command: Command): Command {
  return command
    .option("--agent <name>", "the agent that acts")
    .option("--workspace <folder>", "where it acts (default: the plan's, the agent's, or this folder)")
    .option("--host <name>", "the QUALM_HOST of the workers that hold the workspace")
    .option("--detach", "only start it, and leave it to a worker")
    .option("--json", "print the result as JSON");
}

async function taskOf({ tools, settings }: Runtime, file: string | undefined, options: RunOptions): Promise<Task> {
  const { goal, model, baseUrl, maxSteps, maxTokens, maxTime } = options;
  const budget = { steps: maxSteps, tokens: maxTokens, milliseconds: maxTime };
  if (file !== undefined) return { ...readPlan(await readTextFile(file), file, [...tools.values()]), budget };
  return { goal, budget, model: model || baseUrl ? modelFrom({ model, baseUrl }, settings.env) : undefined };
}

function start(
  options: StartOptions,
  readTask: (runtime: Runtime) => Promise<Task>,
  end: typeof conclude,
): Promise<void> {
  return withHost(async (runtime, host) => {
    const task = await readTask(runtime);
    const { agent = task.agent, workspace = task.workspace, review } = options;
    if (options.host && !runtime.settings.temporal)
      throw new InputError("--host needs Temporal: set QUALM_TEMPORAL_ADDRESS.");
    const run = await startRun(runtime, {
      ...task,
      agent,
      workspace,
      review,
      host: options.host,
      folder: process.cwd(),
    });
    if (options.detach) {
      if (runtime.settings.temporal) await host.wake(run);
      await (options.json ? printJson(await reportOf(runtime.log, run)) : print(run));
      return;
    }
    tell(`Run ${run}`);
    process.exitCode = await end(await follow(runtime, host, run, { json: options.json, since: 0 }), options);
  });
}

/** The result of `exec` is what the command printed. */
async function concludeCommand(report: RunReport, options: JsonOption): Promise<number> {
  if (options.json) return conclude(report, options);
  const output = report.steps[0]?.output;
  const linesIn = (stream: Json | undefined): string[] => {
    const text = isJsonObject(stream) ? Buffer.from(`${stream.base64}`, "base64").toString() : `${stream ?? ""}`;
    return text ? [text.replace(/\n$/, "")] : [];
  };
  if (isJsonObject(output)) {
    print(...linesIn(output.stdout));
    tell(...linesIn(output.stderr));
  }
  tell(...outcomeLines(report));
  return exitCodeOfStatus[report.status];
}
