import type { Step, ToolSpec } from "@qualm/core";
import { z } from "zod";
import { readingGuides } from "../document/expectation.ts";
import { errorFrom, under } from "../document/fault.ts";
import { readDocument } from "../document/read-document.ts";
import { type Validated, validate } from "../document/validate.ts";
import { checkSteps } from "./check-steps.ts";
import { readingGuide, writtenPlanSchema } from "./written-plan.ts";

export interface Plan {
  name?: string;
  agent?: string;
  workspace?: string;
  steps: Step[];
}

/** Reads a plan file, and checks all that can be checked before a step runs. Throws `InputError`. */
export function readPlan(text: string, file: string, tools: readonly ToolSpec[]): Plan {
  return readDocument(text, file, planSchema(tools)).value;
}

/** The same checks, for a plan that is given as a value. `given` names results that are there before its first step. */
export function checkPlan(value: unknown, tools: readonly ToolSpec[], given: readonly string[] = []): Plan {
  const result = validatePlan(value, tools, given);
  if (result.faults) throw errorFrom(result.faults);
  return result.value;
}

/** A plan as a part of a larger document, such as a fleet file. */
export function planSchema(tools: readonly ToolSpec[], given: readonly string[] = []): z.ZodType<Plan> {
  const schema = z.unknown().transform((value, context) => {
    const result = validatePlan(value, tools, given);
    if (!result.faults) return result.value;
    for (const { path, message } of result.faults) context.addIssue({ code: "custom", path, message });
    return z.NEVER;
  });
  readingGuides.set(schema, () => readingGuide(tools));
  return schema;
}

/** Only a plan's steps, as a part of a larger document. */
export function stepsSchema(tools: readonly ToolSpec[], given: readonly string[] = []): z.ZodType<Step[]> {
  const schema = writtenPlanSchema.shape.steps.transform((written, context) => {
    const { steps, faults } = checkSteps(written, tools, given);
    for (const { path, message } of faults) context.addIssue({ code: "custom", path, message });
    return steps;
  });
  readingGuides.set(schema, () => readingGuide(tools).shape.steps);
  return schema;
}

function validatePlan(value: unknown, tools: readonly ToolSpec[], given: readonly string[]): Validated<Plan> {
  if (Array.isArray(value)) return { faults: [{ path: [], message: 'put this list under the key "steps"' }] };
  const outline = validate(writtenPlanSchema, value);
  if (outline.faults) return outline;
  const { description: _forReaders, ...plan } = outline.value;
  const { steps, faults } = checkSteps(plan.steps, tools, given);
  return faults.length > 0 ? { faults: under(["steps"], faults) } : { value: { ...plan, steps } };
}
