import { type Action, type AssessedAction, type Assessment, InputError, type Tool } from "@qualm/core";
import { checkArgs } from "@qualm/planner";
import type { Runtime } from "../runtime.ts";
import type { Actor } from "./actor.ts";
import { withLeaks } from "./leaks.ts";
import { placeOf } from "./place.ts";

/** An action with its tool, its parsed arguments, and what it would do. */
export interface Call {
  action: Action;
  tool: Tool;
  args: unknown;
  assessment: Assessment;
}

export function toolNamed({ tools }: Runtime, name: string): Tool {
  const tool = tools.get(name);
  if (tool) return tool;
  throw new InputError(
    `There is no tool named ${JSON.stringify(name)}. The tools are ${[...tools.keys()].join(", ")}.`,
  );
}

export async function assessCall(runtime: Runtime, actor: Actor, action: Action, mayContact: boolean): Promise<Call> {
  const tool = toolNamed(runtime, action.tool);
  const args = checkArgs(tool, action.args);
  const assessment = await tool.assess(args, { mayContact, ...placeOf(runtime, actor.workspace) });
  return { action, tool, args, assessment: { ...assessment, effects: withLeaks(assessment.effects, action, actor) } };
}

export function evidenceOf({ action, assessment: { effects, pins } }: Call): AssessedAction {
  return { action, effects, pins: pins && Object.keys(pins).length > 0 ? pins : undefined };
}
