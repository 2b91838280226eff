import { z } from "zod";
import { jsonSchema } from "../json.ts";

/** Left out, `agent` means the whole fleet. */
const order = z.object({ agent: z.string().optional(), by: z.string() });

export const policyStream = "policy";
export const fleetStream = "fleet";

export const governanceEvents = {
  /** The event's version in the policy stream is the policy's version. Version 0 is the default policy. */
  "policy.applied": z.object({ written: jsonSchema, by: z.string() }),
  "fleet.applied": z.object({ written: jsonSchema, directory: z.string(), by: z.string() }),
  "fleet.paused": order,
  "fleet.stopped": order,
  "fleet.resumed": order,
};
