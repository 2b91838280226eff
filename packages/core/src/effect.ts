import { z } from "zod";
import { costSchema } from "./cost.ts";

export const verbs = ["read", "create", "modify", "delete", "send", "control", "unknown"] as const;
export type Verb = (typeof verbs)[number];

export const tags = [
  /** Nothing lifts the question: no compensation, and no history of approvals. */
  "catastrophic",
  /** Reaches Qualm's own state, credentials, policy or approvals. Always denied. */
  "governance",
  /** Changes what will later run unconfined: git hooks, shell profiles, a coding agent's settings. */
  "runs-later",
  /** Local code whose text says nothing of its effects. It can run confined, with its changes captured. */
  "unreadable",
  /** Unreadable code that another program runs, so that nothing keeps it to the workspace that is captured. */
  "unconfined",
  /** A read of credentials, or a send that carries them. */
  "secret",
  /** Should have been captured, but the capture would fail or not fit. */
  "uncaptured",
  /** Covers everything below the resource too. */
  "recursive",
  /** Touches only some of what is below the resource, and which is known only when it runs. */
  "partial",
  /** Can be built or fetched again. */
  "regenerable",
  /** Overrides a safety check of the command's own. */
  "forced",
  /** The target's name or context marks it as production. */
  "production",
] as const;
export type Tag = (typeof tags)[number];

export const effectSchema = z.object({
  verb: z.enum(verbs),
  /** A resolved URI: `file:///…`, `postgres://host/db/table`, `k8s://context/namespace/kind/name`. No credentials. */
  resource: z.string(),
  /** `none-needed` means that there is nothing to lose. `impossible` always needs a person's yes. */
  recovery: z.enum(["none-needed", "snapshot", "compensation", "impossible"]),
  /** The cost if nothing were taken back. Left out, it follows from the verb. */
  harm: costSchema.optional(),
  /** A clause for people that follows "It": "deletes notes (2 files that are not in git)". */
  note: z.string().optional(),
  /** A sentence that offers a reversible way to the same end. */
  alternative: z.string().optional(),
  tags: z.array(z.enum(tags)).optional(),
});
export type Effect = z.infer<typeof effectSchema>;

export function hasTag(effect: Effect, tag: Tag): boolean {
  return effect.tags?.includes(tag) ?? false;
}

export function isChange(effect: Effect): boolean {
  return effect.verb !== "read";
}
