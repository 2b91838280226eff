import { z } from "zod";
import { durationSchema } from "../duration.ts";
import { modelSchema } from "../model.ts";

const phrasesSchema = z.array(z.string().trim().min(1)).max(200);

export const memorySettingsSchema = z.strictObject({
  enabled: z.boolean().default(true),
  /** How many memories a planner is shown. */
  recall: z.int().min(1).max(20).default(5),
  /** Agents also recall each other's memories, so that one poisoned agent can reach them all. */
  shared: z.boolean().default(false),
  halfLife: durationSchema.prefault("30d"),
  expireAfter: durationSchema.prefault("180d"),
  /** A memory that holds one of these phrases is red. */
  forbidden: phrasesSchema.default([]),
  /** A task is sensitive if a word of its goal starts with one of these. */
  sensitive: phrasesSchema.default([
    "prod",
    "credential",
    "secret",
    "password",
    "payment",
    "customer",
    "delet",
    "drop",
  ]),
  /** A model that grades reflections too. It can only make a grade worse. */
  grader: modelSchema.optional(),
  /** An embedding model, to recall what is worded differently. */
  embedding: modelSchema.optional(),
});
export type MemorySettings = z.infer<typeof memorySettingsSchema>;
