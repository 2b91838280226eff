import { allowsTool, jsonObjectSchema, nameSchema } from "@qualm/core";
import { look } from "@qualm/runtime";
import { z } from "zod";
import { schemaOf } from "../openapi.ts";
import { listOf } from "../paging.ts";
import { everyone, route } from "../route.ts";
import { agentFor } from "../scope.ts";
import { lookSchema } from "../shapes.ts";

export const toolRoutes = [
  route({
    method: "get",
    path: "/v1/tools",
    summary: "The server's tools that the caller may use, each with the JSON Schema of its arguments",
    roles: everyone,
    response: listOf(z.object({ name: z.string(), description: z.string(), schema: z.looseObject({}) })),
    async handle({ runtime: { tools, view }, caller }) {
      const allowed = caller.agent === undefined ? undefined : view.governance.agent(caller.agent).tools;
      const usable = [...tools.values()].filter(({ name }) => allowsTool(allowed, name));
      return {
        items: usable.map(({ name, description, schema }) => ({
          name,
          description,
          schema: schemaOf(schema, "input"),
        })),
      };
    },
  }),
  route({
    method: "post",
    path: "/v1/check",
    summary: "The verdict on an action, with nothing run, contacted or logged",
    roles: everyone,
    body: z.strictObject({ tool: z.string(), args: jsonObjectSchema, agent: nameSchema.optional() }),
    response: lookSchema,
    handle: ({ runtime, caller, folder, body: { agent, ...action } }) =>
      look(runtime, action, { agent: agentFor(caller, agent), folder }),
  }),
];
