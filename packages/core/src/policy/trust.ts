import { z } from "zod";
import { durationSchema } from "../duration.ts";
import { modelSchema } from "../model.ts";
import { ruleConditions } from "./rule.ts";

export const trustSettingsSchema = z.strictObject({
  enabled: z.boolean().default(true),
  strategy: z.enum(["risk-aware", "fixed", "optimistic"]).default("risk-aware"),
  /** What a question costs, where wrongly allowing an action of cost 1 costs 1. */
  questionCost: z.number().positive().max(0.25).default(0.14),
  /** The share of automatic decisions that are put to a person anyway. */
  spotChecks: z.number().min(0).max(1).default(0.05),
  /** How long an action of level `medium` waits for a veto. */
  vetoWindow: durationSchema.prefault("10s"),
  /** How long an approval holds for an action that one word sets apart from a rejected one. */
  recheckAfter: durationSchema.prefault("20h"),
  /** An answer older than this is no precedent. */
  forgetAfter: durationSchema.prefault("90d"),
  /** Actions that no history makes automatic. */
  ceilings: z
    .array(z.strictObject({ id: z.string().min(1), when: ruleConditions.schema, reason: z.string().optional() }))
    .default([]),
  /** An embedding model, to relate actions that are worded differently. */
  embedding: modelSchema.extend({ provider: z.literal("openai-compatible") }).optional(),
  fatigue: z
    .strictObject({
      questionsPerDay: z.int().positive().default(40),
      quickestAnswer: durationSchema.prefault("2s"),
    })
    .prefault({}),
});
export type TrustSettings = z.infer<typeof trustSettingsSchema>;
