import { z } from "zod";
import { costSchema } from "../cost.ts";
import { verbs } from "../effect.ts";
import { temperamentSchema } from "../policy/affect.ts";
import { breakerScopes, breakerSignals } from "../policy/breakers.ts";

/** As much of a change as it takes to recognise its like. */
const markSchema = z.object({
  verb: z.enum(verbs),
  resource: z.string(),
  /** For a file in the workspace, its place there: "/notes/a.md", or "/" for the workspace itself. */
  relative: z.string().optional(),
  /** For code whose effects can't be read, a hash of what was run. The resource then says nothing. */
  code: z.string().optional(),
  /** No capture covers it. */
  exposed: z.boolean().optional(),
  regenerable: z.boolean().optional(),
});
export type Mark = z.infer<typeof markSchema>;

const footprintSchema = z.object({
  agent: z.string(),
  run: z.string(),
  step: z.string(),
  tool: z.string(),
  /** A hash of the call, by which a loop is seen. */
  call: z.string(),
  marks: z.array(markSchema),
  /** The step has a `verify`. */
  verified: z.boolean().optional(),
});
export type Footprint = z.infer<typeof footprintSchema>;

const outcomes = ["succeeded", "failed", "denied", "rejected", "harmed", "exhausted"] as const;

/** `target` is the agent, tool or resource, and empty for the fleet. */
const breakerSchema = z.object({ scope: z.enum(breakerScopes), target: z.string(), agent: z.string().optional() });

export const affectEvents = {
  "affect.felt": footprintSchema.extend({
    outcome: z.enum(outcomes),
    approved: z.boolean(),
    stimulus: costSchema,
    doubtful: z.boolean().optional(),
    /** The harm was reported by a person, perhaps long after the step. */
    late: z.boolean().optional(),
    temperament: temperamentSchema.optional(),
  }),
  /** A bid for a slot. Its place in the log decides whether it gets one. */
  "affect.claimed": footprintSchema,
  "affect.reset": z.object({ agent: z.string(), by: z.string() }),
  "scar.formed": z.object({
    id: z.string(),
    agent: z.string(),
    run: z.string(),
    cause: z.enum(["harmed", "rejected"]),
    story: z.string(),
    marks: z.array(markSchema),
    cost: costSchema,
  }),
  "scar.forgiven": z.object({ id: z.string(), agent: z.string(), by: z.string() }),
  /** Announces what the fold has already decided, for those who read the log. */
  "breaker.opened": breakerSchema.extend({ signal: z.enum(breakerSignals), reason: z.string() }),
  /** An outside alert. Without `forMs` it holds until it is reset. */
  "breaker.tripped": breakerSchema.extend({ reason: z.string(), by: z.string(), forMs: z.number().optional() }),
  "breaker.reset": breakerSchema.extend({ by: z.string() }),
};
