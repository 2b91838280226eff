import { durationSchema, jsonObjectSchema, nameSchema, type Tool } from "@qualm/core";
import { z } from "zod";

/** A call that passes the gate like any other, but then suspends its step instead of running. */
function controlTool<Args>(name: string, description: string, schema: z.ZodType<Args>): Tool<Args> {
  return {
    name,
    description,
    schema,
    assess: () => ({ effects: [] }),
    run: () => Promise.reject(new Error(`${name} can only be a step of its own, not an undo or a verify.`)),
  };
}

export const sleepTool = controlTool(
  "sleep",
  "Waits for a while. The wait survives restarts.",
  z.strictObject({ for: durationSchema.describe('How long: "30s", "10m", "2h", "7d".') }),
);

const delegation = controlTool(
  "delegate",
  "Hands a task to another agent, which gets no more rights or budget than you have, and waits for its result.",
  z
    .strictObject({
      agent: nameSchema,
      goal: z.string().min(1).optional().describe("The task in words."),
      steps: z.array(jsonObjectSchema).optional().describe("For plan files only, instead of a goal: a fixed plan."),
    })
    .refine(({ goal, steps }) => (goal === undefined) !== (steps === undefined), "give either a goal or steps"),
);

export const delegateTool: typeof delegation = { ...delegation, codeArgs: { steps: "goal" } };

export const controlTools: readonly Tool[] = [sleepTool, delegateTool];
