import type { AssessContext, Assessment, Effect, Tool } from "@qualm/core";
import { type ShellArgs, shellSchema } from "../shell/arguments.ts";
import { assessShell, isUnreadable } from "../shell/assess.ts";
import { hostedTool } from "./tool.ts";

/** Code that can't be read gets a capture of the workspace, and is left to the host's own permissions. */
function unconfined(effect: Effect): Effect {
  if (!isUnreadable(effect)) return effect;
  return { ...effect, recovery: "snapshot", harm: { data: 0.5 }, tags: [...(effect.tags ?? []), "unconfined"] };
}

async function assess(args: ShellArgs, context: AssessContext): Promise<Assessment> {
  // That also spares the look at whether this machine can confine.
  const policy = { ...context.policy, files: { ...context.policy.files, confinement: false } };
  const assessment = await assessShell(args, { ...context, policy });
  return { ...assessment, effects: assessment.effects.map(unconfined) };
}

/** `shell`, where a coding agent runs the command. */
export const hostedShellTool: Tool<ShellArgs> = hostedTool({ name: "shell", schema: shellSchema, assess });
