import { z } from "zod";
import { type Effect, hasTag, verbs } from "../effect.ts";
import { isWithin } from "../resource.ts";

/** A person's yes, given in advance, to some kinds of change to one resource and all below it. */
export const standingGrantSchema = z.object({
  id: z.string(),
  by: z.string(),
  reason: z.string().optional(),
  resource: z.string(),
  verbs: z.array(z.enum(verbs)),
  /** Left out, every agent or tool. */
  agent: z.string().optional(),
  tool: z.string().optional(),
  /** The soft rules whose question it answers too. */
  rules: z.array(z.string()).optional(),
  expiresAt: z.number(),
});
export type StandingGrant = z.infer<typeof standingGrantSchema>;

export function grantCovers(grant: StandingGrant, effect: Effect): boolean {
  return (
    grant.verbs.includes(effect.verb) && isWithin(effect.resource, grant.resource) && !hasTag(effect, "catastrophic")
  );
}
