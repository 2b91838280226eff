import { z } from "zod";

export const trustSettingsSchema = z.strictObject({});
export type TrustSettings = z.infer<typeof trustSettingsSchema>;
