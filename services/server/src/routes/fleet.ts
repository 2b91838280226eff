import { Readable } from "node:stream";
import { nameSchema } from "@qualm/core";
import { fleetStatus, type Order, orderFleet } from "@qualm/runtime/fleet";
import { answerWebhook, reconcile } from "@qualm/worker/fleet";
import { z } from "zod";
import { approvers, people, type Route, route } from "../route.ts";
import { feelingsSchema, runStatusSchema } from "../shapes.ts";

const text = z.string();
const state = z.enum(["active", "paused", "stopped"]);
const breakers = z.array(z.object({ breaker: text, state: z.enum(["open", "half-open"]), reason: text }));
const ofAgent = z.strictObject({ agent: nameSchema.optional() });

const agentSchema = z.object({
  name: text,
  state,
  runs: z.array(z.object({ run: text, status: runStatusSchema, name: text.optional() })),
  feelings: feelingsSchema,
  breakers,
  schedules: z.array(z.object({ name: text, next: text.optional(), run: text.optional() })),
  triggers: z.array(z.object({ name: text, source: text })),
});

export const fleetRoutes = [
  route({
    method: "get",
    path: "/v1/fleet",
    summary: "Each agent's state, unfinished runs, feelings, breakers and next firings",
    roles: people,
    query: ofAgent,
    response: z.object({ fleet: text, defined: z.boolean(), state, agents: z.array(agentSchema), breakers }),
    handle: ({ runtime, query }) => fleetStatus(runtime, query.agent),
  }),
  orderRoute("pause", "paused", "Hold runs after the steps in hand, and skip schedules"),
  orderRoute("resume", "resumed", "Lift a pause or a stop"),
  orderRoute("stop", "stopped", "Cancel and roll back unfinished runs, and any that start later"),
  route({
    method: "post",
    path: "/triggers/:trigger",
    summary: "Start a trigger's run. The trigger's own secret stands in for a token",
    roles: "no token",
    headers: {
      "X-Hub-Signature-256": "The body's HMAC, unless the secret is sent as a bearer token.",
      "Idempotency-Key": "Deliveries with the same key start one run.",
    },
    response: z.object({ run: text, duplicate: z.boolean() }),
    statuses: { 202: "Started.", 200: "It was delivered before." },
    async handle({ runtime, host, params: { trigger }, http }) {
      const header = (name: string): string | undefined => http.req.header(name);
      const request = { trigger, header, body: http.req.raw.body ?? Readable.from([]) };
      const { status, body } = await answerWebhook(runtime, host, request);
      return http.json(body as object, status);
    },
  }),
];

function orderRoute(command: string, order: Order, summary: string): Route {
  return route({
    method: "post",
    path: `/v1/fleet/${command}`,
    summary,
    roles: approvers,
    body: ofAgent,
    response: z.object({ state, runs: z.array(text).describe("The unfinished runs that the order bears on.") }),
    async handle({ runtime, host, caller, body: { agent } }) {
      const runs = await orderFleet(runtime, order, { agent, by: caller.name });
      for (const run of runs) await host.wake(run);
      await reconcile(runtime, host);
      const { governance } = runtime.view;
      return {
        state: (agent === undefined ? governance.fleetHalt : governance.haltOf([agent])) ?? "active",
        runs,
      } as const;
    },
  });
}
