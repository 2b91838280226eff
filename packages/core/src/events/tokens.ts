import { z } from "zod";

export const tokenStream = "tokens";

export const roles = ["agent", "viewer", "approver", "admin"] as const;
export type Role = (typeof roles)[number];

export const tokenEvents = {
  /** Only the SHA-256 of the token is kept. An agent's token names the one agent that it acts as. */
  "token.created": z.object({
    name: z.string(),
    role: z.enum(roles),
    agent: z.string().optional(),
    digest: z.string(),
    expiresAt: z.number().optional(),
    by: z.string(),
  }),
  "token.revoked": z.object({ name: z.string(), by: z.string() }),
};
