import { z } from "zod";

export const affectSettingsSchema = z.strictObject({
  gamma: z.number().min(0).max(1).default(0.9),
  lambda: z.number().min(0).default(0.5),
  cap: z.number().min(0).default(2),
  tau: z.number().positive().default(0.7),
  kappa: z.number().min(0).max(1).default(0.5),
});
export type AffectSettings = z.infer<typeof affectSettingsSchema>;
