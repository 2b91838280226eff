import { z } from "zod";
import { actionSchema } from "../action.ts";
import { effectSchema } from "../effect.ts";
import { verdicts } from "../gate/verdict.ts";

/** An action and the verdict that the policy must give it, with no affect, trust or grant. */
export const policyTestSchema = z.strictObject({
  name: z.string().optional(),
  agent: z.string().optional(),
  ...actionSchema.shape,
  /** Left out, they are worked out in the current folder. */
  effects: z.array(effectSchema.strict()).optional(),
  verdict: z.enum(verdicts),
});
export type PolicyTest = z.infer<typeof policyTestSchema>;

/** A canary is withdrawn once it has needlessly stopped this many steps, if they are also this share of its steps. */
export const canarySettingsSchema = z.strictObject({
  stops: z.int().positive().default(5),
  share: z.number().min(0).max(1).default(0.2),
});
