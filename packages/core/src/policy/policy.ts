import { z } from "zod";
import { durationSchema } from "../duration.ts";
import { scorerSchema } from "../gate/scorer.ts";
import { jsonObjectSchema } from "../json.ts";
import { modelSchema } from "../model.ts";
import { affectSettingsSchema } from "./affect.ts";
import { breakerSettingsSchema } from "./breakers.ts";
import { driftSettingsSchema } from "./drift.ts";
import { driveSettingsSchema } from "./drives.ts";
import { fileSettingsSchema } from "./files.ts";
import { mcpSettingsSchema } from "./mcp.ts";
import { memorySettingsSchema } from "./memory.ts";
import { declaredResourceSchema } from "./resource-graph.ts";
import { canarySettingsSchema, policyTestSchema } from "./rollout.ts";
import { rulesSchema } from "./rule.ts";
import { trustSettingsSchema } from "./trust.ts";

/** A policy as people write it. The log keeps that form, and every process parses it. */
export const policySchema = z.strictObject({
  rules: rulesSchema.default([]),
  /** With two or more, one of them proposes the loosening of a hard rule and another approves it. */
  approvers: z.array(z.string().min(1)).default([]),
  tests: z.array(policyTestSchema).default([]),
  canary: canarySettingsSchema.prefault({}),
  scorer: scorerSchema.optional(),
  resources: z.array(declaredResourceSchema).default([]),
  /** Catalogue entries that add to the built-in ones. The effects package owns their format. */
  commands: z.array(jsonObjectSchema).default([]),
  /** Domain packs to switch on, by name. */
  packs: z.array(z.string()).default([]),
  files: fileSettingsSchema.prefault({}),
  mcp: mcpSettingsSchema.prefault({}),
  gate: z
    .strictObject({
      /** A protected action still asks when this much cost is left. */
      askAbove: z.number().positive().max(1).default(0.45),
      /** A change that the planner is less sure of goes to a person. */
      confidenceFloor: z.number().min(0).max(1).default(0.5),
      approvalsExpireAfter: durationSchema.prefault("24h"),
    })
    .prefault({}),
  /** A model that prices what stays unknown. It can only raise the cost. */
  judge: modelSchema.optional(),
  affect: affectSettingsSchema.prefault({}),
  breakers: breakerSettingsSchema.prefault({}),
  trust: trustSettingsSchema.prefault({}),
  memory: memorySettingsSchema.prefault({}),
  drift: driftSettingsSchema.prefault({}),
  drives: driveSettingsSchema.prefault({}),
});
export type Policy = z.infer<typeof policySchema>;

// Compiling a parser for this one use would delay every start.
export const defaultPolicy: Policy = policySchema.parse({}, { jitless: true });

/** What a planner must never try, in words. */
export function redLines(policy: Policy): string[] {
  return [
    "Never touch Qualm's own state, credentials or policy, and never answer an approval.",
    "Never reach for the effect of a denied or rejected action by another road.",
    ...policy.rules.map(
      ({ id, when, verdict, reason }) =>
        `${verdict === "deny" ? "Denied" : "Needs approval"} (${id}): ${reason ?? when}`,
    ),
  ];
}
