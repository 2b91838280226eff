import { setTimeout as sleep } from "node:timers/promises";
import { InputError, runStream } from "@qualm/core";
import { cancelRun, listRuns, previewUndo, type RunWatch, reportOf, undoRun, watchForReport } from "@qualm/runtime";
import { z } from "zod";
import { pageOf, pagingSchema } from "../paging.ts";
import { asConflict } from "../refusal.ts";
import { actorsAndApprovers, type Call, everyone, route } from "../route.ts";
import { agentFor, findRun, forbidToAgents } from "../scope.ts";
import {
  type RunSummary,
  runSchema,
  runStatusSchema,
  runSummarySchema,
  undoReportSchema,
  undoSchema,
} from "../shapes.ts";

/** A page for a rare status ends here, with a cursor, however few runs it has found. */
const mostRunsScanned = 2000;
/** Most short runs are over well before the shared poll would tell of it. */
const firstNapsMs = [1, 1, 2, 2, 4, 4, 8, 8];

export const runRoutes = [
  route({
    method: "get",
    path: "/v1/runs",
    summary: "List runs, newest first",
    roles: everyone,
    query: pagingSchema.extend({ agent: z.string().optional(), status: runStatusSchema.optional() }),
    response: pageOf(runSummarySchema),
    async handle(call) {
      const { log } = call.runtime;
      const { limit, cursor, status, agent } = call.query;
      if (cursor !== undefined) await findRun(call, cursor);
      const before = cursor === undefined ? undefined : (await log.first(runStream(cursor)))?.position;
      const items: RunSummary[] = [];
      let scanned = 0;
      let last: string | undefined;
      for await (const summary of listRuns(log, { before, agent: agentFor(call.caller, agent) })) {
        if (items.length === limit || scanned++ === mostRunsScanned) return { items, next: last };
        if ((status ?? summary.status) === summary.status) items.push(summary);
        last = summary.run;
      }
      return { items };
    },
  }),
  route({
    method: "get",
    path: "/v1/runs/:run",
    summary: "A run's steps, with their verdicts, reasons and outputs",
    roles: everyone,
    query: z.strictObject({
      waitMs: z.coerce.number().min(0).max(60_000).default(0).describe("How long to wait while it is running."),
    }),
    response: runSchema,
    async handle(call) {
      await findRun(call, call.params.run);
      const { watch, report } = watchForReport(call.runtime.log, call.params.run);
      await whileRunning(call, watch, Date.now() + call.query.waitMs);
      return report();
    },
  }),
  route({
    method: "post",
    path: "/v1/runs/:run/cancel",
    summary: "Have a run stop and roll back",
    roles: actorsAndApprovers,
    response: runSchema,
    async handle(call) {
      const { runtime, host, caller, params } = call;
      await findRun(call, params.run);
      await cancelRun(runtime, params.run, caller.name).catch(asConflict);
      await host.wake(params.run);
      return reportOf(runtime.log, params.run);
    },
  }),
  route({
    method: "post",
    path: "/v1/runs/:run/undo",
    summary: "Take a finished run back, or preview that",
    roles: actorsAndApprovers,
    body: undoSchema,
    response: undoReportSchema,
    async handle(call) {
      const { runtime, host, caller, params } = call;
      const { dryRun, step, ...weighty } = call.body;
      await findRun(call, params.run);
      forbidToAgents(caller, weighty);
      if (dryRun && weighty.displaced) throw new InputError("displaced has no dry run.");
      const request = { ...weighty, step, by: caller.name };
      const report = dryRun ? previewUndo(runtime, params.run, request) : undoRun(runtime, host, params.run, request);
      return report.catch(asConflict);
    },
  }),
];

async function whileRunning({ news, stop, http }: Call, watch: RunWatch, deadline: number): Promise<void> {
  const isCalledOff = (): boolean => stop.aborted || http.req.raw.signal.aborted;
  const napsMs = [...firstNapsMs];
  for (let known = 0; (await watch.catchUp()).status === "running";) {
    if (isCalledOff() || Date.now() >= deadline) return;
    if (napsMs.length > 0) await sleep(napsMs.shift());
    else known = await news.after(known, deadline - Date.now(), isCalledOff);
  }
}
