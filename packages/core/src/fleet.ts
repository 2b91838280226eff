import { z } from "zod";
import type { Budget } from "./budget.ts";
import { durationSchema } from "./duration.ts";
import { type Model, modelSchema } from "./model.ts";
import { temperamentSchema } from "./policy/affect.ts";

// In a function, the pattern's Unicode tables are loaded only when a name is checked.
export const nameSchema = z
  .string()
  .refine((name) => /^[^\p{C}]{1,100}$/u.test(name), "expected a name of 1 to 100 printable characters");

const namedModelSchema = z
  .string()
  .regex(/^(?:anthropic|openai)\/\S+$/i, "expected anthropic/NAME or openai/NAME")
  .transform(
    (text): Model => ({
      provider: /^anthropic/i.test(text) ? "anthropic" : "openai-compatible",
      name: text.slice(text.indexOf("/") + 1),
    }),
  );

const describedModelSchema = modelSchema.extend({
  provider: z
    .enum([...modelSchema.shape.provider.options, "openai"])
    .transform((provider) => (provider === "openai" ? "openai-compatible" : provider)),
  // The fleet is logged, so a URL in it must hold no secret.
  baseUrl: z
    .string()
    .regex(/^https?:\/\/[^\s/@]+(?:\/\S*)?$/, "expected an http:// or https:// URL without credentials")
    .pipe(z.url())
    .optional(),
});

export const agentSchema = z.strictObject({
  name: nameSchema,
  /** Told to the agent's model. */
  role: z.string().optional(),
  model: z.union([namedModelSchema, describedModelSchema]).optional(),
  /** The tools that it may call; `fs.*` stands for all that start with `fs.`. Left out, every tool. */
  tools: z.array(z.string()).optional(),
  /** Relative to the fleet file. */
  workspace: z.string().min(1).optional(),
  /** The workers that hold its workspace. */
  host: z.string().min(1).optional(),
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

/** Work that starts by itself: a goal for the agent's model, or a plan's steps as they were written. */
const taskSchema = z.strictObject({
  name: nameSchema,
  agent: nameSchema,
  /** Relative to the fleet file. Left out, it is the agent's, or else the fleet file's folder. */
  workspace: z.string().min(1).optional(),
  goal: z.string().trim().min(1).optional(),
  steps: z.array(z.unknown()).optional(),
});
export type Task = z.infer<typeof taskSchema>;

export const scheduleSchema = taskSchema.extend({
  cron: z.string().trim().optional(),
  timeZone: z.string().optional(),
  every: durationSchema
    .refine((length) => length >= 1000 && length % 1000 === 0, "expected whole seconds, and at least 1s")
    .optional(),
});
export type Schedule = z.infer<typeof scheduleSchema>;

export const triggerSchema = taskSchema.extend({
  /** A NATS subject. */
  subject: z.string().optional(),
  /** The variable holds the secret, so that the secret itself is never in a file or the log. */
  webhook: z.strictObject({ secretEnv: z.string().regex(/^[A-Za-z_]\w*$/, "expected a variable's name") }).optional(),
  /** How many of its runs may be unfinished at once. */
  concurrency: z.int().min(1).max(1000).default(10),
});
export type Trigger = z.infer<typeof triggerSchema>;

export const defaultFleetName = "default";

export function listOfNamed<Item extends z.ZodType<{ name: string }>>(item: Item): z.ZodArray<Item> {
  return z.array(item, 'expected a list, each item starting as in "- name: NAME"').superRefine((items, context) => {
    const seen = new Set<string>();
    for (const [index, { name }] of items.entries()) {
      if (seen.has(name)) context.addIssue({ code: "custom", path: [index, "name"], message: `${name} is taken` });
      seen.add(name);
    }
  });
}

/** A fleet as people write it, with its plan files read in. The log keeps that form, and every process parses it. */
export const fleetSchema = z.strictObject({
  name: nameSchema.default(defaultFleetName),
  description: z.string().optional(),
  /** Tools that a program or a gateway adds, so that agents can name them. */
  customTools: z.array(z.string()).default([]),
  agents: listOfNamed(agentSchema).min(1, "a fleet needs an agent"),
  schedules: listOfNamed(scheduleSchema).default([]),
  triggers: listOfNamed(triggerSchema).default([]),
});
export type Fleet = z.infer<typeof fleetSchema>;

export function allowsTool(allowlist: readonly string[] | undefined, tool: string): boolean {
  return (
    allowlist?.some((entry) => (entry.endsWith("*") ? tool.startsWith(entry.slice(0, -1)) : entry === tool)) ?? true
  );
}
