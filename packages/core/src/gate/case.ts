import { z } from "zod";
import { actionSchema } from "../action.ts";
import { effectSchema } from "../effect.ts";
import { readingsSchema } from "./readings.ts";

const assessedActionSchema = z.object({ action: actionSchema, effects: z.array(effectSchema) });
export type AssessedAction = z.infer<typeof assessedActionSchema>;

/** All that a verdict depends on, besides the policy. It is logged whole, which makes replay exact. */
export const caseSchema = assessedActionSchema.extend({
  agent: z.string(),
  /** Why the agent may not make this call at all. */
  forbidden: z.string().optional(),
  /** The step's `undo` and `verify`, which are checked and approved together with it. */
  undo: assessedActionSchema.optional(),
  verify: assessedActionSchema.optional(),
  confidence: z.number().optional(),
  readings: readingsSchema.optional(),
});
export type Case = z.infer<typeof caseSchema>;
