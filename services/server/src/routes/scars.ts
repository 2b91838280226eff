import { forgiveScar, moodStream, observationOf, resetAffect, shapedReward } from "@qualm/affect";
import { eventSchemas } from "@qualm/core";
import { defaultAgentName } from "@qualm/runtime";
import { z } from "zod";
import { listOf } from "../paging.ts";
import { refusal } from "../refusal.ts";
import { approvers, everyone, people, route } from "../route.ts";
import { agentFor } from "../scope.ts";
import { affectSchema } from "../shapes.ts";

const ofAgent = z.strictObject({ agent: z.string() });

export const scarRoutes = [
  route({
    method: "get",
    path: "/v1/scars",
    summary: "List scars, strongest first",
    roles: people,
    response: listOf(eventSchemas["scar.formed"].extend({ strength: z.number(), formedAt: z.string() })),
    async handle({ runtime: { view } }) {
      const scars = view.mood.scars(Date.now(), view.governance.policy());
      return { items: scars.map(({ at, ...scar }) => ({ ...scar, formedAt: new Date(at).toISOString() })) };
    },
  }),
  route({
    method: "post",
    path: "/v1/scars/forgive",
    summary: "Remove a scar, or all that a run left",
    roles: approvers,
    body: z.strictObject({ id: z.string().describe("A scar or a run.") }),
    response: z.object({ forgiven: z.array(z.string()) }),
    async handle({ runtime: { view, publish }, caller, body: { id } }) {
      const named = view.mood
        .scars(Date.now(), view.governance.policy())
        .filter((scar) => [scar.id, scar.run].includes(id));
      if (named.length === 0) throw refusal(404, `There is no scar ${JSON.stringify(id)}.`);
      for (const scar of named) await publish(moodStream, forgiveScar(scar, caller.name));
      return { forgiven: named.map((scar) => scar.id) };
    },
  }),
  route({
    method: "get",
    path: "/v1/affect",
    summary: "An agent's feelings, also as a learner's observation and penalty",
    roles: everyone,
    query: ofAgent.partial(),
    response: affectSchema,
    async handle({ runtime: { view }, caller, query }) {
      const agent = view.governance.agent(agentFor(caller, query.agent) ?? defaultAgentName).name;
      const policy = view.governance.policy();
      const feelings = view.mood.feelingsOf(agent, Date.now(), policy);
      const penalty = 0 - shapedReward(0, feelings, policy.affect);
      return { agent, ...feelings, observation: observationOf(feelings), penalty };
    },
  }),
  route({
    method: "post",
    path: "/v1/affect/reset",
    summary: "Calm an agent. Its scars stay",
    roles: approvers,
    body: ofAgent,
    response: z.object({ reset: z.string() }),
    async handle({ runtime: { view, publish }, caller, body: { agent } }) {
      await publish(moodStream, resetAffect(view.governance.agent(agent).name, caller.name));
      return { reset: agent };
    },
  }),
];
