import {
  actionSchema,
  claimSchema,
  costSchema,
  durationSchema,
  effectSchema,
  endStatusSchema,
  jsonObjectSchema,
  jsonSchema,
  nameSchema,
  objections,
  verdicts,
} from "@qualm/core";
import { z } from "zod";

// What travels between the API and the SDK. The compiler holds each handler to its shape.

const text = z.string();
const texts = z.array(text);
const leftover = z.object({ step: text, resource: text, reason: text });

export const runStatusSchema = z.enum([...endStatusSchema.options, "running", "waiting"]);

const call = actionSchema.extend({
  verdict: z.enum(verdicts).optional(),
  cost: z.number().optional(),
  effects: z.array(effectSchema).optional(),
  reasons: texts.optional(),
  undo: actionSchema.optional(),
  verify: actionSchema.optional(),
  claim: claimSchema.optional(),
});

export const runSummarySchema = z.object({
  run: text,
  agent: text,
  status: runStatusSchema,
  name: text.optional(),
  startedAt: text,
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runSchema = runSummarySchema.extend({
  workspace: text,
  reason: text.optional(),
  steps: z.array(
    call.extend({
      id: text,
      status: text,
      output: jsonSchema.optional(),
      error: text.optional(),
      child: text.optional(),
    }),
  ),
  approval: text.optional().describe("The first open approval, of the run or of a run that it waits for."),
  left: z.array(leftover).describe("What a rollback or an undo did not take back."),
});
export type Run = z.infer<typeof runSchema>;

export const approvalSchema = call.extend({
  id: text,
  run: text,
  agent: text,
  workspace: text,
  kind: z.enum(["step", "plan", "unknown-outcome", "veto"]),
  step: text,
  reasons: texts,
  requestedAt: text,
  until: text.optional().describe("When a veto window closes."),
  later: z.array(call.extend({ step: text })).describe("The later steps that `wholePlan` would cover."),
});
export type Approval = z.infer<typeof approvalSchema>;

export const lookSchema = z.object({
  verdict: z.enum(verdicts),
  cost: z.number(),
  costs: costSchema,
  effects: z.array(effectSchema),
  reasons: texts,
  novelty: z.number().describe("What a first try earns a learner. It is 0 for a change outside a sandbox."),
});
export type Look = z.infer<typeof lookSchema>;

export const undoReportSchema = z.object({
  run: text,
  undone: z.array(z.object({ step: text, restored: texts, compensation: text.optional(), diff: text.optional() })),
  refused: z.array(leftover),
});
export type UndoReport = z.infer<typeof undoReportSchema>;

export const callResultSchema = z.object({
  status: z.enum(["completed", "failed", "denied", "rejected", "waiting"]),
  step: text,
  output: jsonSchema,
  error: text.optional(),
  reasons: texts,
  approval: approvalSchema.optional(),
  until: z.number().optional().describe("When a waiting call can go on without an answer, in Unix milliseconds."),
});
export type CallResult = z.infer<typeof callResultSchema>;

export const feelingsSchema = z.object({
  fear: costSchema,
  frustration: z.number(),
  regret: z.number(),
  curiosity: z.number(),
});
export type Feelings = z.infer<typeof feelingsSchema>;

export const affectSchema = feelingsSchema.extend({
  agent: text,
  observation: z.array(z.number()).describe("Fear in each dimension of cost, then frustration, regret and curiosity."),
  penalty: z.number().describe("What fear takes off a reward."),
});
export type Affect = z.infer<typeof affectSchema>;

export const eventSchema = z.object({
  position: z.int(),
  at: text,
  stream: text,
  version: z.int(),
  type: text,
  run: text.optional(),
  step: text.optional(),
  agent: text.optional(),
  summary: text,
  data: jsonSchema,
});
export type LogEvent = z.infer<typeof eventSchema>;

export const startSchema = z.strictObject({
  plan: z.union([text, jsonObjectSchema]).optional().describe("A plan, or its text in YAML. Give this or `goal`."),
  goal: text.optional(),
  name: text.min(1).max(1000).optional(),
  agent: nameSchema.optional(),
  workspace: text.min(1).optional(),
  host: text.min(1).optional(),
  model: text.optional().describe("anthropic/NAME or openai/NAME"),
  baseUrl: text.optional(),
  maxSteps: z.int().positive().optional(),
  maxTokens: z.int().positive().optional(),
  maxTime: durationSchema.optional(),
  review: z.boolean().optional().describe("Wait for approval of the vetted plan before its first step."),
});
export type StartRequest = z.input<typeof startSchema>;

export const undoSchema = z.strictObject({
  dryRun: z.boolean().optional(),
  step: z
    .union([text, z.literal(true)])
    .optional()
    .describe("Only this step, or for true, the newest that is left."),
  harm: text.min(1).optional().describe("What damage the run did. It leaves a scar."),
  force: z.boolean().optional(),
  displaced: z.boolean().optional(),
});
export type UndoRequest = z.input<typeof undoSchema>;

export const yesSchema = z.strictObject({
  reason: text.optional(),
  wholePlan: z.boolean().optional(),
  done: z.boolean().optional().describe("For an unknown outcome: the step took effect."),
});
export type Yes = z.input<typeof yesSchema>;

export const noSchema = z.strictObject({ reason: text.optional(), objection: z.enum(objections).optional() });
export type No = z.input<typeof noSchema>;

export interface Page<Item> {
  items: Item[];
  /** Give it as `cursor` for the next page. Left out on the last. */
  next?: string;
}
