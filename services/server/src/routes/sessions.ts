import { resolve } from "node:path";
import {
  type AssessContext,
  type Assessment,
  type Effect,
  effectSchema,
  hasTag,
  InputError,
  jsonObjectSchema,
  jsonSchema,
  nameSchema,
  pathOf,
  type Tool,
} from "@qualm/core";
import { defaultAgentName, openHostedSession, openSession, type Runtime, type SessionOptions } from "@qualm/runtime";
import { assessFileUses, hostedShellTool, hostedTool } from "@qualm/tools";
import { z } from "zod";
import type { KeptSessions } from "../kept-sessions.ts";
import { refusal } from "../refusal.ts";
import { actors, type Call, route } from "../route.ts";
import { agentFor, findRun, forbidToAgents } from "../scope.ts";
import { callResultSchema } from "../shapes.ts";

const kind = "api";
const mostEffects = 1000;
const action = z.strictObject({ tool: nameSchema, args: jsonObjectSchema });
const ownId = z.string().max(200).optional().describe("The client's id for the call, which its report repeats.");

export const sessionRoutes = [
  route({
    method: "post",
    path: "/v1/sessions",
    summary: "Open a run whose steps come one at a time from an outside agent",
    roles: actors,
    body: z.strictObject({
      name: z.string().min(1).optional(),
      agent: nameSchema.optional(),
      workspace: z.string().optional(),
    }),
    response: z.object({ run: z.string() }),
    statuses: { 201: "Opened." },
    async handle({ runtime, caller, folder, http, body: { name, agent, workspace } }) {
      forbidToAgents(caller, { workspace });
      const options = { kind, name, agent: agentFor(caller, agent), folder: resolve(folder, workspace ?? ".") };
      const profile = runtime.view.governance.agent(options.agent ?? defaultAgentName);
      if (workspace !== undefined && profile.workspace !== undefined)
        throw new InputError(`A session of ${profile.name} has the workspace that the fleet gives it.`);
      const { id } = await openSession(runtime, options);
      http.status(201);
      return { run: id };
    },
  }),
  route({
    method: "post",
    path: "/v1/sessions/:run/calls",
    summary: "Have the server gate and run one of its own tools. Send a waiting call again to go on",
    roles: actors,
    body: action,
    response: callResultSchema,
    async handle(call) {
      const session = await sessionOf(call, call.sessions, openSession);
      return call.runtime.log.redacted(await session.call(call.body));
    },
  }),
  route({
    method: "post",
    path: "/v1/sessions/:run/gate",
    summary: "Gate a call that the client runs: on `completed`, run it and report. Send a waiting call again to go on",
    roles: actors,
    body: action.extend({
      call: ownId,
      effects: z.array(effectSchema).max(mostEffects).optional().describe("Left out, they are unknown, and it asks."),
    }),
    response: callResultSchema,
    async handle(call) {
      const { runtime, body } = call;
      const session = await sessionOf(call, call.hostedSessions, openHostedSession);
      const tool = clientsTool(runtime, body.tool, body.effects);
      const { hostAsks: _never, ...result } = await session.before(body, { call: body.call, tool });
      return result;
    },
  }),
  route({
    method: "post",
    path: "/v1/sessions/:run/reports",
    summary: "Record how a gated call ended",
    roles: actors,
    body: action.extend({
      call: ownId,
      ending: z.enum(["succeeded", "failed", "refused"]).describe("`refused` means that it never ran."),
      output: jsonSchema.default(null),
      error: z.string().optional(),
    }),
    response: z.object({}),
    async handle(call) {
      const { tool, args, ...report } = call.body;
      const session = await sessionOf(call, call.hostedSessions, openHostedSession);
      await session.after({ tool, args }, report);
      return {};
    },
  }),
];

async function sessionOf<Session>(
  call: Call<":run">,
  kept: KeptSessions<Session>,
  open: (runtime: Runtime, options: SessionOptions) => Promise<Session>,
): Promise<Session> {
  const { run } = call.params;
  const { agent, workspace, session } = await findRun(call, run);
  if (session !== kind) throw refusal(404, `Run ${run} is not a session of this API.`);
  const options = { id: run, kind, agent: agentFor(call.caller, agent), folder: workspace };
  return kept.get(run, () => open(call.runtime, options));
}

/** The server reads a shell command itself. Of another tool it knows what the client says, and can take nothing back. */
function clientsTool({ tools }: Runtime, name: string, declared: Effect[] | undefined): Tool {
  if (name === hostedShellTool.name) return hostedShellTool;
  if (tools.has(name)) throw new InputError(`${name} is a tool of the server. Send it to the session's calls.`);
  const effects: Effect[] = declared?.map((effect) => ({
    ...effect,
    recovery: effect.recovery === "none-needed" ? effect.recovery : "impossible",
  })) ?? [{ verb: "unknown", resource: `tool:${name}`, recovery: "impossible" }];
  const files = effects
    .flatMap(({ resource }) => pathOf(resource) ?? [])
    .map((path) => ({ use: "read", path }) as const);
  const assess = (_: unknown, context: AssessContext): Assessment => ({
    effects: [...effects, ...assessFileUses(files, context).filter((effect) => hasTag(effect, "governance"))],
  });
  return hostedTool({ name, schema: jsonObjectSchema, assess, capture: undefined });
}
