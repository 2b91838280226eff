import { z } from "zod";
import { costSchema } from "../cost.ts";
import { standingGrantSchema } from "./grant.ts";

export const affectReadingSchema = z.object({
  /** E: the agent's own fear, plus what it feels second-hand for these effects. */
  fear: costSchema,
  /** Scars that resemble the action. `cost` is the least that the action costs because of it. */
  scars: z.array(z.object({ id: z.string(), story: z.string(), cost: costSchema })),
});
export type AffectReading = z.infer<typeof affectReadingSchema>;

/** An open breaker that covers the action. `reason` is a sentence. */
const breakerReadingSchema = z.object({ breaker: z.string(), reason: z.string() });

export const trustReadingSchema = z.object({
  /** The probability of approval. */
  p: z.number(),
  sigma: z.number(),
  level: z.enum(["high", "medium", "low", "refused"]),
  /** The level is high, medium or refused, but a person is asked anyway, to measure the model. */
  spotCheck: z.boolean(),
  /** A sentence that cites the most similar past answers. */
  explanation: z.string(),
});
export type TrustReading = z.infer<typeof trustReadingSchema>;

export const judgementSchema = z.object({ cost: costSchema, reason: z.string() });
export type Judgement = z.infer<typeof judgementSchema>;

/** Everything outside the action that bears on its verdict. A reading that is left out is neutral. */
export const readingsSchema = z.object({
  affect: affectReadingSchema.optional(),
  breakers: z.array(breakerReadingSchema).optional(),
  trust: trustReadingSchema.optional(),
  /** The action's embedding, kept so that an answer is learned as it was read. */
  embedding: z.array(z.number()).optional(),
  judgement: judgementSchema.optional(),
  /** What the policy's learned scorer makes of the action. */
  learned: judgementSchema.optional(),
  /** The live grants that hold for this agent and tool, and cover one of the effects. */
  grants: z.array(standingGrantSchema).optional(),
});
export type Readings = z.infer<typeof readingsSchema>;
