import { z } from "zod";
import type { Budget } from "./budget.ts";
import { durationSchema } from "./duration.ts";
import { modelSchema } from "./model.ts";
import { temperamentSchema } from "./policy/affect.ts";

export const nameSchema = z.string().regex(/^[^\p{C}]{1,100}$/u, "expected a name of 1 to 100 printable characters");

export const agentSchema = z.strictObject({
  name: nameSchema,
  /** Told to the agent's model. */
  role: z.string().optional(),
  model: modelSchema.optional(),
  /** The tools that it may call; `fs.*` stands for all that start with `fs.`. Left out, every tool. */
  tools: z.array(z.string()).optional(),
  /** Relative to the fleet file. */
  workspace: z.string().optional(),
  /** Nothing in its workspace matters, so it feels no fear there. */
  sandbox: z.boolean().optional(),
  /** Bounds on each of its runs. */
  budget: z
    .strictObject({
      steps: z.int().positive().optional(),
      tokens: z.int().positive().optional(),
      time: durationSchema.optional(),
    })
    .transform(({ steps, tokens, time }): Budget => ({ steps, tokens, milliseconds: time }))
    .optional(),
  temperament: temperamentSchema.optional(),
});
export type Agent = z.infer<typeof agentSchema>;

export const defaultFleetName = "default";

/** A fleet as people write it. The log keeps that form, and every process parses it. */
export const fleetSchema = z.strictObject({
  name: nameSchema.default(defaultFleetName),
  agents: z
    .array(agentSchema)
    .min(1)
    .superRefine((agents, context) => {
      const seen = new Set<string>();
      for (const [index, { name }] of agents.entries()) {
        if (seen.has(name)) context.addIssue({ code: "custom", path: [index, "name"], message: `${name} is taken` });
        seen.add(name);
      }
    }),
});
export type Fleet = z.infer<typeof fleetSchema>;

export function allowsTool(allowlist: readonly string[] | undefined, tool: string): boolean {
  return (
    allowlist?.some((entry) => (entry.endsWith("*") ? tool.startsWith(entry.slice(0, -1)) : entry === tool)) ?? true
  );
}
