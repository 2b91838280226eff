import { isDeepStrictEqual } from "node:util";
import { InputError, isJsonObject, type JsonObject, runStream } from "@qualm/core";
import { ConflictError, sha256 } from "@qualm/log";
import { checkPlan, modelFrom, type Plan, readPlan } from "@qualm/planner";
import { type RunRequest, type Runtime, reportOf, startEvent, startRun } from "@qualm/runtime";
import type { z } from "zod";
import { refusal } from "../refusal.ts";
import { actors, type Call, route } from "../route.ts";
import { agentFor, forbidToAgents } from "../scope.ts";
import { runSchema, startSchema } from "../shapes.ts";

type Start = z.infer<typeof startSchema>;

export const startRoutes = [
  route({
    method: "post",
    path: "/v1/runs",
    summary: "Start a run from a plan or a goal",
    roles: actors,
    headers: { "Idempotency-Key": "Starts with the same key and the same token's name make one run." },
    body: startSchema,
    response: runSchema,
    statuses: { 201: "Started.", 200: "The key has started this run before." },
    async handle(call) {
      const { runtime, host, caller, http } = call;
      const key = http.req.header("idempotency-key");
      // Logs can share a Temporal namespace, so the log is part of the id.
      const id = key
        ? `k${sha256(JSON.stringify([await runtime.log.id(), caller.name, key])).slice(0, 19)}`
        : undefined;
      const request = { ...requestOf(call), id };
      const run = await startRun(runtime, request).then(
        (started) => {
          http.status(201);
          return started;
        },
        async (error: unknown) => {
          if (!(error instanceof ConflictError) || id === undefined) throw error;
          if (await isSameStart(runtime, id, request)) return id;
          throw refusal(409, "This Idempotency-Key has started a different run.");
        },
      );
      // Whoever logged a repeated start may have died before waking it.
      await host.wake(run);
      return reportOf(runtime.log, run);
    },
  }),
];

function requestOf({ runtime, caller, folder, body }: Call<string, unknown, Start>): RunRequest {
  const { goal, host, model, baseUrl, review } = body;
  if ((body.plan === undefined) === (goal === undefined)) throw new InputError("Give either a plan or a goal.");
  if (review && goal !== undefined) throw new InputError("review needs a plan: a model plans as it goes.");
  const plan = planOf(runtime, body.plan);
  const { name = plan?.name, agent = plan?.agent, workspace = plan?.workspace } = body;
  // A compensation lowers the price because a person wrote it.
  forbidToAgents(caller, { workspace, host, model, baseUrl, "a step's undo": declaresUndo(plan?.steps) });
  if (host && !runtime.settings.temporal) throw new InputError("host needs Temporal: set QUALM_TEMPORAL_ADDRESS.");
  return {
    ...{ name, folder, workspace, host, goal, review },
    agent: agentFor(caller, agent),
    steps: plan?.steps,
    model: model || baseUrl ? modelFrom({ model, baseUrl }, runtime.settings.env) : undefined,
    budget: { steps: body.maxSteps, tokens: body.maxTokens, milliseconds: body.maxTime },
  };
}

/** Also in the plans that it delegates. */
function declaresUndo(steps: unknown): boolean {
  const declares = ({ tool, args, undo }: JsonObject): boolean =>
    undo !== undefined || (tool === "delegate" && isJsonObject(args) && declaresUndo(args.steps));
  return Array.isArray(steps) && steps.filter(isJsonObject).some(declares);
}

function planOf({ tools }: Runtime, written: Start["plan"]): Plan | undefined {
  if (written === undefined) return undefined;
  const known = [...tools.values()];
  return typeof written === "string" ? readPlan(written, "plan", known) : checkPlan(written, known);
}

/** Budgets and models are left out, as they follow the agent's profile, which may have changed between two tries. */
async function isSameStart(runtime: Runtime, run: string, request: RunRequest): Promise<boolean> {
  const first = await runtime.log.first(runStream(run));
  if (first?.type !== "run.started") return false;
  const [logged, wanted] = [runtime.log.reveal(first), startEvent(runtime, request)].map(
    ({ data: { agent, name, workspace, steps, goal, review } }) =>
      JSON.parse(JSON.stringify({ agent, name, workspace, steps, goal: goal?.text, review })),
  );
  return isDeepStrictEqual(logged, wanted);
}
