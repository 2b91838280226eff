import { z } from "zod";
import { actionSchema } from "../action.ts";
import { effectSchema } from "../effect.ts";
import { readingsSchema } from "./readings.ts";

const assessedActionSchema = z.object({
  action: actionSchema,
  effects: z.array(effectSchema),
  pins: z.record(z.string(), z.string()).optional(),
});
export type AssessedAction = z.infer<typeof assessedActionSchema>;

/** All that a verdict depends on, besides the policy. It is logged whole, which makes replay exact. */
export const caseSchema = assessedActionSchema.extend({
  agent: z.string(),
  /** The agents that it acts for. A rule that binds one of them binds it. */
  principals: z.array(z.string()).optional(),
  /** A file that it would overwrite, and that someone else has changed since the run read it. */
  stale: z.string().optional(),
  /** Why the agent may not make this call at all. */
  forbidden: z.string().optional(),
  /** The step's `undo` and `verify`, which are checked and approved together with it. */
  undo: assessedActionSchema.optional(),
  verify: assessedActionSchema.optional(),
  confidence: z.number().optional(),
  readings: readingsSchema.optional(),
});
export type Case = z.infer<typeof caseSchema>;
