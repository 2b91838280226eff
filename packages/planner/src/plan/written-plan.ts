import { durationSchema, jsonObjectSchema, type Step, type ToolSpec } from "@qualm/core";
import { z } from "zod";
import { expectations, stepConditions } from "./conditions.ts";

const mostSteps = 100_000;
const mostRetries = 100;

const idSchema = z.string().regex(/^[\w-]{1,100}$/, "an id is up to 100 letters, digits, _ and -");
const actionSchema = z.strictObject({ tool: z.string(), args: jsonObjectSchema.default(() => ({})) });
const verifySchema = actionSchema.extend({ expect: expectations.schema.optional() });

export const writtenStepSchema = actionSchema.extend({
  id: idSchema.optional(),
  undo: actionSchema.optional(),
  verify: verifySchema.optional(),
  retries: z.int().min(0).max(mostRetries).optional(),
  timeout: durationSchema.refine((milliseconds) => milliseconds > 0, "must be longer than 0").optional(),
  commit: z.boolean().optional(),
  needs: z.union([z.array(z.string()), z.string()]).optional(),
  when: stepConditions.schema.optional(),
  delay: durationSchema.optional(),
});

/** Steps are checked one by one, so that a fault in one doesn't hide those in the next. */
export const writtenPlanSchema = z.strictObject({
  name: z.string().min(1).optional(),
  description: z.string().optional(),
  agent: z.string().min(1).optional(),
  workspace: z.string().min(1).optional(),
  steps: z.array(z.unknown()).max(mostSteps, `a plan has at most ${mostSteps} steps`),
});

export function stepFrom(written: z.infer<typeof writtenStepSchema>, index: number): Step {
  const { id = `${index + 1}`, timeout, delay, needs, ...rest } = written;
  const step: Step = { id, ...rest };
  if (timeout) step.timeoutMs = timeout;
  if (delay) step.delayMs = delay;
  if (needs !== undefined) step.needs = [needs].flat();
  return step;
}

/** Shows the reader each tool's arguments, so that `content: 007` is read as text. */
export function readingGuide(tools: readonly ToolSpec[]): z.ZodObject<{ steps: z.ZodType }> {
  const perTool = (shape: z.ZodRawShape): z.ZodType => {
    const options = tools.map(({ name, schema }) => z.object({ ...shape, tool: z.literal(name), args: schema }));
    return z.discriminatedUnion("tool", options as [(typeof options)[number]]);
  };
  const step = perTool({
    ...writtenStepSchema.shape,
    undo: z.lazy(() => perTool(actionSchema.shape)),
    verify: z.lazy(() => perTool(verifySchema.shape)),
  });
  return writtenPlanSchema.extend({ steps: z.array(step) });
}
