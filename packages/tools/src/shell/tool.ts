import { randomUUID } from "node:crypto";
import {
  type Action,
  type Json,
  messageOf,
  type Outcome,
  type RunContext,
  type StepContext,
  type Tool,
} from "@qualm/core";
import type { ShellAnalysis } from "@qualm/effects";
import { type Attempt, attempting } from "../capture/attempt.ts";
import { seal, unseal } from "../capture/capture.ts";
import { isRealFolder } from "../capture/names.ts";
import { saving } from "../capture/store.ts";
import { undoFiles } from "../capture/undo.ts";
import { type Command, execute } from "../confinement/execute.ts";
import { untouched } from "../fs/paths.ts";
import { commandOf, type ShellArgs, shellSchema } from "./arguments.ts";
import { assessShell } from "./assess.ts";
import { uncapturable } from "./outcome.ts";
import { type Reach, reachOf } from "./reach.ts";
import { captureAhead, runDirect } from "./run-direct.ts";
import { runStaged } from "./run-staged.ts";
import { directSandbox } from "./view.ts";

/** A layer that is overtaken twice is up against a steady writer, such as a service's log. */
const mostStagings = 2;

function reachIn(args: ShellArgs, context: StepContext): Reach {
  return reachOf(args, context.assessment.effects, context.assessment.notes as ShellAnalysis, context);
}

async function capture(args: ShellArgs, context: StepContext): Promise<Json> {
  const reach = reachIn(args, context);
  const attempt = randomUUID();
  if (!reach.canStage) return captureAhead(reach, context, attempt);
  // There is nothing to save yet, but a store that can't be written should come to light before the command runs.
  return saving(context, (save) => seal({ changes: [], attempt }, save));
}

/** On layers if they serve, and otherwise on the real files. */
async function stageOrRun(command: Command, reach: Reach, context: RunContext, attempt: Attempt): Promise<Outcome> {
  if (!reach.canStage) return runDirect(command, reach, context, attempt);
  for (let left = mostStagings; left > 0; left--) {
    const result = await runStaged(command, reach, context, attempt);
    if (typeof result !== "string") return result;
    if (result === "unfaithful") break;
    if (reach.isRepeatable) continue;
    return {
      ok: false,
      output: null,
      error: "Someone else changed the same files meanwhile, so its changes were not kept",
    };
  }
  if (context.capture === undefined) return runDirect(command, reach, context, attempt);
  let ahead: Json;
  try {
    ahead = await captureAhead(reach, context, attempt.id);
  } catch (error) {
    return { ok: false, output: null, untouched: true, ...uncapturable(messageOf(error)) };
  }
  await context.record(ahead);
  return runDirect(command, reach, { ...context, capture: ahead }, attempt);
}

async function run(args: ShellArgs, context: RunContext): Promise<Outcome> {
  const command = commandOf(args, context);
  if (!isRealFolder(command.cwd)) return untouched(`cwd: ${command.cwd} is not a folder`);
  const id = (context.capture !== undefined && unseal(context.capture, context)?.attempt) || randomUUID();
  return attempting(context.home, id, (attempt) => stageOrRun(command, reachIn(args, context), context, attempt));
}

async function inverse(args: ShellArgs, context: StepContext): Promise<Action | undefined> {
  const { inverse: known } = context.assessment.notes as ShellAnalysis;
  if (!known) return undefined;
  const reach = reachIn(args, context);
  const probe = { ...commandOf(args, context), text: known.probe, stdin: undefined };
  const sandbox = reach.isConfined ? directSandbox(reach, context) : undefined;
  const { exitCode, stdout } = await attempting(context.home, randomUUID(), (attempt) =>
    execute(probe, sandbox, attempt, context.signal),
  );
  const command = exitCode === 0 ? known.build(stdout.toString()) : undefined;
  return command === undefined ? undefined : { tool: "shell", args: { command, cwd: args.cwd, env: args.env } };
}

export const shellTool: Tool<ShellArgs> = {
  name: "shell",
  description: "Runs a bash command. What it changes in the workspace is captured, so that it can be undone.",
  schema: shellSchema,
  codeArgs: { command: "env" },
  assess: assessShell,
  capture,
  inverse,
  run,
  undo: undoFiles,
};
