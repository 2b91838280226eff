import { z } from "zod";
import { standingGrantSchema } from "../gate/grant.ts";
import { jsonSchema } from "../json.ts";

/** Left out, `agent` means the whole fleet. */
const order = z.object({ agent: z.string().optional(), by: z.string() });

export const policyStream = "policy";
export const fleetStream = "fleet";
export const grantStream = "grants";

/** A version on trial isn't current. A shadow decides nothing, and a canary decides for a share of the agents. */
export const trialSchema = z.discriminatedUnion("mode", [
  z.object({ mode: z.literal("shadow") }),
  z.object({ mode: z.literal("canary"), share: z.number().positive().max(1) }),
]);
export type Trial = z.infer<typeof trialSchema>;

const policyChange = z.object({
  written: jsonSchema,
  by: z.string(),
  note: z.string().optional(),
  trial: trialSchema.optional(),
  /** The version that it repeats, for a revert or a promotion. */
  repeats: z.int().optional(),
  /** The hard rules that it loosens, in words. */
  loosens: z.array(z.string()).optional(),
});
export type PolicyChange = z.infer<typeof policyChange>;

export const governanceEvents = {
  /** The n-th is version n, and ends any trial or proposal before it. Version 0 is the default policy. */
  "policy.applied": policyChange.extend({ approvedBy: z.string().optional() }),
  /** A change that waits for a second approver. It replaces any earlier one. */
  "policy.proposed": policyChange.extend({ proposal: z.string() }),
  "policy.declined": z.object({ proposal: z.string(), by: z.string() }),
  /** A trial ends, and its version never became current. */
  "policy.withdrawn": z.object({ version: z.int(), by: z.string(), reason: z.string().optional() }),
  "grant.issued": standingGrantSchema,
  "grant.revoked": z.object({ id: z.string(), by: z.string() }),
  "fleet.applied": z.object({
    written: jsonSchema,
    directory: z.string(),
    host: z.string().optional(),
    by: z.string(),
  }),
  /** Files or servers that no step may reach, such as the API's address. They replace what `owner` guarded before. */
  "fleet.guarded": z.object({ owner: z.string(), guarded: z.array(z.string()) }),
  "fleet.paused": order,
  "fleet.stopped": order,
  "fleet.resumed": order,
};
