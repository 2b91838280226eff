import { z } from "zod";
import { durationSchema } from "../duration.ts";

const factorSchema = z.number().min(0).max(4).optional();

/** How one agent differs from the rest. Each field is a factor, and 1 when left out. None weakens a scar. */
export const temperamentSchema = z.strictObject({
  /** Scales λ: how much its own trouble frightens it. */
  sensitivity: factorSchema,
  /** Scales κ: how much other agents' trouble frightens it. */
  empathy: factorSchema,
  /** Divides the frustration that a failure causes. */
  patience: z.number().min(0.25).max(4).optional(),
  /** Scales the novelty bonus. */
  curiosity: factorSchema,
});
export type Temperament = z.infer<typeof temperamentSchema>;

export const affectSettingsSchema = z.strictObject({
  /** False switches off fear, scars, empathy and going first. Breakers have a switch of their own. */
  enabled: z.boolean().default(true),
  gamma: z.number().min(0).max(1).default(0.9),
  lambda: z.number().min(0).default(0.5),
  cap: z.number().min(0).default(2),
  tau: z.number().positive().default(0.7),
  kappa: z.number().min(0).max(1).default(0.5),
  /** The weight of fear in the shaped reward. */
  beta: z.number().min(0).default(1),
  /** The most second-hand fear that any one agent can cause. */
  sourceCap: z.number().min(0).default(0.5),
  halfLife: durationSchema.prefault("1h"),
  /** A streak of this many successes leaves an agent calm. */
  healAfter: z.int().positive().default(15),
  /** The frustration at which a calm peer may take over. */
  handOverAt: z.number().positive().default(1.2),
  scars: z
    .strictObject({
      harmHalfLife: durationSchema.prefault("30d"),
      rejectionHalfLife: durationSchema.prefault("1d"),
    })
    .prefault({}),
  goingFirst: z
    .strictObject({
      /** How many agents may try a new risky act at once. */
      agents: z.int().positive().default(2),
      soak: durationSchema.prefault("5s"),
      /** How long an act that went well stops being new. */
      provenFor: durationSchema.prefault("1h"),
      /** A slot whose run never reports back is free again after this. */
      slotsExpireAfter: durationSchema.prefault("5m"),
    })
    .prefault({}),
});
export type AffectSettings = z.infer<typeof affectSettingsSchema>;
