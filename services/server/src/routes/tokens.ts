import { durationSchema, nameSchema, roles } from "@qualm/core";
import { z } from "zod";
import { listOf } from "../paging.ts";
import { admins, everyone, route } from "../route.ts";

const callerSchema = z.strictObject({ name: nameSchema, role: z.enum(roles), agent: nameSchema.optional() });

export const tokenRoutes = [
  route({
    method: "get",
    path: "/v1/me",
    summary: "The name and role of the token",
    roles: everyone,
    response: callerSchema,
    handle: async ({ caller }) => caller,
  }),
  route({
    method: "get",
    path: "/v1/tokens",
    summary: "List the live tokens",
    roles: admins,
    response: listOf(callerSchema.extend({ by: z.string(), createdAt: z.string(), expiresAt: z.string().optional() })),
    handle: async ({ tokens }) => ({ items: await tokens.list() }),
  }),
  route({
    method: "post",
    path: "/v1/tokens",
    summary: "Create a token, which is shown only this once",
    roles: admins,
    body: callerSchema.extend({ for: durationSchema.optional() }),
    response: z.object({ token: z.string() }),
    statuses: { 201: "Created." },
    async handle({ tokens, caller, http, body: { for: forMs, ...request } }) {
      const token = await tokens.create({ ...request, forMs }, caller.name);
      http.status(201);
      return { token };
    },
  }),
  route({
    method: "delete",
    path: "/v1/tokens/:name",
    summary: "Revoke a token, at once and on every server",
    roles: admins,
    response: z.object({ revoked: z.string() }),
    async handle({ tokens, caller, params: { name } }) {
      await tokens.revoke(name, caller.name);
      return { revoked: name };
    },
  }),
];
