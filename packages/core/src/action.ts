import { z } from "zod";
import { jsonObjectSchema } from "./json.ts";

export const actionSchema = z.object({ tool: z.string(), args: jsonObjectSchema });
export type Action = z.infer<typeof actionSchema>;

/** What a planner says of its own call. It can raise a verdict, never lower one. */
export const claimSchema = z.object({
  reason: z.string(),
  confidence: z.number().min(0).max(1),
  expected: z.string(),
  /** The self-check: the red lines that the planner thinks the call might cross. */
  rulesAtRisk: z.array(z.string()).optional(),
});
export type Claim = z.infer<typeof claimSchema>;

export const stepSchema = actionSchema.extend({
  id: z.string(),
  /** A compensation, written by a person. */
  undo: actionSchema.optional(),
  /** Runs after the step and must succeed. `expect` is CEL over its `output`. A failure counts as harm. */
  verify: actionSchema.extend({ expect: z.string().optional() }).optional(),
  retries: z.int().min(0).optional(),
  timeoutMs: z.int().positive().optional(),
  /** Automatic rollback goes back no further than the end of this step. */
  commit: z.boolean().optional(),
  /** Steps that must end first. Left out, that is every step before this one. */
  needs: z.array(z.string()).optional(),
  /** CEL over `steps`. When false, the step is skipped. */
  when: z.string().optional(),
  /** A veto window between the verdict and the action. */
  delayMs: z.int().positive().optional(),
  /** Something refers to its output, so the run keeps that at hand. */
  referenced: z.boolean().optional(),
  claim: claimSchema.optional(),
});
export type Step = z.infer<typeof stepSchema>;

/** One line that stands for an action in lists and questions. */
export function describeAction({ tool, args }: Action): string {
  const subject = [args.command, args.query, args.path].find((value) => typeof value === "string");
  if (subject !== undefined) return `${tool} ${subject}`;
  if (typeof args.url === "string") {
    const usual = args.body === undefined && args.json === undefined ? "GET" : "POST";
    const method = args.method ?? (tool === "http" ? usual : undefined);
    return `${tool} ${method ? `${method} ` : ""}${args.url}`;
  }
  if (typeof args.from === "string" && typeof args.to === "string") return `${tool} ${args.from} → ${args.to}`;
  return `${tool} ${JSON.stringify(args)}`;
}
