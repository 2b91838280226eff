import { z } from "zod";
import { actionSchema } from "../action.ts";
import { costSchema } from "../cost.ts";
import { effectSchema } from "../effect.ts";
import { trustReadingSchema } from "../gate/readings.ts";

/** Holds what people teach, and resets. An answer to a question is in the stream of its run. */
export const trustStream = "trust";

export const questionSchema = z.object({
  /** Unique to a step, and the same each time that it is checked: spot checks are drawn from it. */
  key: z.string(),
  agent: z.string().optional(),
  /** Who will answer, if that is known in advance. */
  approver: z.string().optional(),
  goal: z.string().optional(),
  action: actionSchema,
  effects: z.array(effectSchema),
  cost: costSchema,
  workspace: z.string().optional(),
  embedding: z.array(z.number()).optional(),
});
export type Question = z.infer<typeof questionSchema>;

/** Why a person said no. Only `dangerous` is learned. */
export const objections = ["dangerous", "not-now", "differently"] as const;
export type Objection = (typeof objections)[number];

export const trustEvents = {
  "trust.answered": z.object({
    question: questionSchema,
    approver: z.string(),
    approved: z.boolean(),
    /** A demonstration is taught without being asked. Harm is an undo that reported damage. */
    kind: z.enum(["answer", "demonstration", "harm"]),
    /** Left out, it is read from `reason`. */
    objection: z.enum(objections).optional(),
    reason: z.string().optional(),
    /** What the model said before it saw the answer. */
    reading: trustReadingSchema.optional(),
    /** How long the question had been open. */
    answerMs: z.number().optional(),
  }),
  "trust.reset": z.object({ by: z.string() }),
};
