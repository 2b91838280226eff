import { type Answer, answerApproval, listApprovals, rootOf, runOfApproval } from "@qualm/runtime";
import { z } from "zod";
import { pageOf, pagingSchema } from "../paging.ts";
import { asConflict, refusal } from "../refusal.ts";
import { approvers, type Call, everyone, route } from "../route.ts";
import { agentFor, findRun } from "../scope.ts";
import { type Approval, approvalSchema, noSchema, yesSchema } from "../shapes.ts";

const answeredSchema = z.object({ run: z.string() });

export const approvalRoutes = [
  route({
    method: "get",
    path: "/v1/approvals",
    summary: "List the questions that wait for a person, oldest first",
    roles: everyone,
    query: pagingSchema.extend({ agent: z.string().optional() }),
    response: pageOf(approvalSchema),
    async handle({ runtime, caller, query: { limit, cursor = "", agent: named } }) {
      const agent = agentFor(caller, named);
      const open: Approval[] = [];
      for await (const approval of listApprovals(runtime.log)) {
        if ((agent ?? approval.agent) === approval.agent && cursorOf(approval) > cursor) open.push(approval);
      }
      const items = open.sort((a, b) => (cursorOf(a) < cursorOf(b) ? -1 : 1)).slice(0, limit);
      const last = open.length > limit ? items.at(-1) : undefined;
      return { items, next: last && cursorOf(last) };
    },
  }),
  route({
    method: "post",
    path: "/v1/approvals/:approval/approve",
    summary: "Say yes, and continue the run",
    roles: approvers,
    body: yesSchema,
    response: answeredSchema,
    handle: (call) => answer(call, { ...call.body, approved: true }),
  }),
  route({
    method: "post",
    path: "/v1/approvals/:approval/reject",
    summary: "Say no: a plan rolls back, and a model plans again",
    roles: approvers,
    body: noSchema,
    response: answeredSchema,
    handle: (call) => answer(call, { ...call.body, approved: false }),
  }),
];

function cursorOf({ requestedAt, id }: Approval): string {
  return `${requestedAt}_${id}`;
}

async function answer(call: Call<":approval">, given: Omit<Answer, "by">): Promise<{ run: string }> {
  const { runtime, host, caller, params } = call;
  const run = runOfApproval(params.approval);
  // A run's id would stand for whatever it asks next, so a request that is sent twice could answer two questions.
  if (run === params.approval) throw refusal(404, `There is no approval ${JSON.stringify(run)}.`);
  await findRun(call, run);
  await answerApproval(runtime, params.approval, { ...given, by: caller.name }).catch(asConflict);
  for (const id of new Set([run, rootOf(run)])) await host.wake(id);
  return { run };
}
