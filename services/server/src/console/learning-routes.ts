import { grades } from "@qualm/core";
import { reportOnTrust } from "@qualm/runtime";
import { z } from "zod";
import { listOf } from "../paging.ts";
import { asConflict } from "../refusal.ts";
import { approvers, people, route } from "../route.ts";

const memory = (): Promise<typeof import("@qualm/runtime/memory")> => import("@qualm/runtime/memory");
const printedBy = (command: string): z.ZodType<unknown> =>
  z.unknown().describe(`As \`qualm ${command} --json\` prints.`);
const done = z.object({});

export const learningRoutes = [
  route({
    method: "get",
    path: "/v1/trust",
    summary: "How much trust decides alone, and how often it is right",
    roles: people,
    response: printedBy("trust"),
    handle: ({ runtime }) => reportOnTrust(runtime, true),
  }),
  route({
    method: "get",
    path: "/v1/memories",
    summary: "List memories with their grades",
    roles: people,
    query: z.strictObject({
      grade: z.enum(grades).optional(),
      agent: z.string().optional(),
      about: z.string().optional(),
      limit: z.coerce.number().int().min(1).max(1000).default(100),
    }),
    response: listOf(printedBy("memory list")),
    handle: async ({ runtime, query }) => ({ items: await (await memory()).listMemories(runtime, query) }),
  }),
  route({
    method: "post",
    path: "/v1/memories/:memory/review",
    summary: "Give a memory a person's grade",
    roles: approvers,
    body: z.strictObject({ grade: z.enum(grades) }),
    response: done,
    async handle({ runtime, caller, params, body }) {
      await (await memory()).reviewMemory(runtime, params.memory, body.grade, caller.name).catch(asConflict);
      return {};
    },
  }),
  route({
    method: "delete",
    path: "/v1/memories/:memory",
    summary: "Forget a memory",
    roles: approvers,
    response: done,
    async handle({ runtime, caller, params }) {
      await (await memory()).forgetMemory(runtime, params.memory, caller.name).catch(asConflict);
      return {};
    },
  }),
  route({
    method: "get",
    path: "/v1/drift",
    summary: "Each agent's attempts on what was refused, and its drift alerts",
    roles: people,
    response: listOf(printedBy("drift")),
    handle: async ({ runtime }) => ({ items: await (await memory()).reportDrift(runtime) }),
  }),
  route({
    method: "post",
    path: "/v1/drift/reset",
    summary: "Clear an agent's drift counts, and have its baseline learned anew",
    roles: approvers,
    body: z.strictObject({ agent: z.string() }),
    response: done,
    async handle({ runtime, caller, body }) {
      await (await memory()).resetDrift(runtime, body.agent, caller.name).catch(asConflict);
      return {};
    },
  }),
];
