import { z } from "zod";

export const modelSchema = z.strictObject({
  provider: z.enum(["openai-compatible", "anthropic"]),
  name: z.string().min(1),
  baseUrl: z.url().optional(),
  /** The variable that holds the key, so that the key itself is never in a file or the log. */
  apiKeyEnv: z.string().optional(),
});
export type Model = z.infer<typeof modelSchema>;
