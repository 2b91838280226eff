import { z } from "zod";

export const breakerSettingsSchema = z.strictObject({});
export type BreakerSettings = z.infer<typeof breakerSettingsSchema>;
