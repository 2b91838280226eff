import { moodStream, resetBreaker, tripBreaker } from "@qualm/affect";
import { durationSchema } from "@qualm/core";
import { z } from "zod";
import { listOf } from "../paging.ts";
import { refusal } from "../refusal.ts";
import { approvers, people, route } from "../route.ts";

const named = z.strictObject({ breaker: z.string().describe("fleet, agent:NAME, tool:NAME or resource:URI") });
const stateSchema = z.object({ breaker: z.string(), state: z.enum(["open", "half-open", "closed"]) });

export const breakerRoutes = [
  route({
    method: "get",
    path: "/v1/breakers",
    summary: "List the breakers that are open or half-open",
    roles: people,
    response: listOf(stateSchema.extend({ reason: z.string(), openedAt: z.string(), until: z.string().optional() })),
    async handle({ runtime: { view } }) {
      const all = view.mood.breakers(Date.now(), view.governance.policy());
      const items = all.map(({ breaker, state, reason, openedAt, until }) => ({
        ...{ breaker, state, reason },
        openedAt: new Date(openedAt).toISOString(),
        until: until === undefined ? undefined : new Date(until).toISOString(),
      }));
      return { items };
    },
  }),
  route({
    method: "post",
    path: "/v1/breakers/trip",
    summary: "Open a breaker: every change in its scope then asks",
    roles: approvers,
    body: named.extend({ reason: z.string(), for: durationSchema.optional() }),
    response: stateSchema,
    async handle({ runtime: { view, publish }, caller, body }) {
      const event = tripBreaker(body.breaker, body.reason, caller.name, body.for);
      // A misspelt name would stop nothing, and look as if it had.
      if (event.data.scope === "agent") view.governance.agent(event.data.target);
      await publish(moodStream, event);
      return { breaker: body.breaker, state: "open" as const };
    },
  }),
  route({
    method: "post",
    path: "/v1/breakers/reset",
    summary: "Close a breaker and clear its counts",
    roles: approvers,
    body: named,
    response: stateSchema,
    async handle({ runtime: { view, publish }, caller, body: { breaker } }) {
      const event = resetBreaker(breaker, caller.name);
      const open = view.mood.breakers(Date.now(), view.governance.policy());
      if (!open.some((each) => each.breaker === breaker)) throw refusal(409, `${breaker} is not open.`);
      await publish(moodStream, event);
      return { breaker, state: "closed" as const };
    },
  }),
];
