import { jsonObjectSchema, jsonSchema, trialSchema } from "@qualm/core";
import {
  applyPolicy,
  approveProposal,
  declineProposal,
  parsePolicy,
  policyHistory,
  policyStatus,
  promotePolicy,
  revertPolicy,
  withdrawPolicy,
  writtenAs,
} from "@qualm/runtime";
import { z } from "zod";
import { listOf } from "../paging.ts";
import { admins, people, route } from "../route.ts";

const text = z.string();
const changeSchema = z.strictObject({
  note: text.optional(),
  trial: trialSchema.optional(),
  confirmed: z.boolean().optional().describe("The change may loosen a hard rule."),
});
const outcomeSchema = z.object({
  status: z.enum(["current", "shadow", "canary", "proposed"]),
  version: z.int().optional(),
  proposal: text.optional(),
  loosens: z.array(text).optional(),
  approvers: z.array(text).optional(),
});
const versionSchema = z.looseObject({ version: z.int(), at: text, by: text, status: text, written: jsonSchema });

export const policyRoutes = [
  route({
    method: "get",
    path: "/v1/policy",
    summary: "The current policy, with any shadow, canary or proposal",
    roles: people,
    response: z.looseObject({ version: z.int(), written: jsonSchema }),
    async handle({ runtime }) {
      const status = await policyStatus(runtime);
      return { ...status, written: runtime.log.redacted(writtenAs(runtime.view.governance.policies, status.version)) };
    },
  }),
  route({
    method: "get",
    path: "/v1/policy/versions",
    summary: "Every version of the policy with what it changed, newest first",
    roles: people,
    response: listOf(versionSchema),
    handle: async ({ runtime }) => ({ items: (await policyHistory(runtime)).map((version) => ({ ...version })) }),
  }),
  route({
    method: "put",
    path: "/v1/policy",
    summary: "Make a new version of the policy current, or put it on trial",
    roles: admins,
    body: changeSchema.extend({ policy: z.union([text, jsonObjectSchema]).describe("A policy, or its text in YAML.") }),
    response: outcomeSchema,
    handle({ runtime, caller, folder, body: { policy, ...options } }) {
      const { written } =
        typeof policy === "string" ? parsePolicy(policy, "policy") : parsePolicy(JSON.stringify(policy), "policy.json");
      return applyPolicy(runtime, written, caller.name, { ...options, folder });
    },
  }),
  route({
    method: "post",
    path: "/v1/policy/revert",
    summary: "Make an earlier version current again",
    roles: admins,
    body: changeSchema.extend({ version: z.int().min(0).optional() }),
    response: outcomeSchema,
    handle: ({ runtime, caller, body: { version, ...options } }) =>
      revertPolicy(runtime, version, caller.name, options),
  }),
  route({
    method: "post",
    path: "/v1/policy/promote",
    summary: "Take the version on trial further",
    roles: admins,
    body: changeSchema,
    response: outcomeSchema,
    handle: ({ runtime, caller, body }) => promotePolicy(runtime, caller.name, body),
  }),
  route({
    method: "post",
    path: "/v1/policy/withdraw",
    summary: "End the trial",
    roles: admins,
    body: z.strictObject({ reason: text.optional() }),
    response: z.object({ version: z.int() }),
    handle: async ({ runtime, caller, body }) => ({ version: await withdrawPolicy(runtime, caller.name, body.reason) }),
  }),
  route({
    method: "post",
    path: "/v1/policy/proposals/:proposal/approve",
    summary: "Give the second yes to loosening a hard rule",
    roles: admins,
    response: outcomeSchema,
    handle: ({ runtime, caller, params }) => approveProposal(runtime, params.proposal, caller.name),
  }),
  route({
    method: "post",
    path: "/v1/policy/proposals/:proposal/decline",
    summary: "Turn a proposal down",
    roles: admins,
    response: z.object({}),
    handle: ({ runtime, caller, params }) => declineProposal(runtime, params.proposal, caller.name).then(() => ({})),
  }),
];
