import { outboxCursor, publishedTypes } from "@qualm/bus";
import type { EventType } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import { listApprovals, type Runtime } from "@qualm/runtime";
import { totalsOf } from "@qualm/runtime/views";
import { Counter, Gauge, Registry } from "prom-client";
import { endpointsIn } from "./webhooks/endpoints.ts";
import { noticeTypes } from "./webhooks/notice.ts";

/** Read from the log at each scrape, so that every server of a fleet gives the same figures, before and after a restart. */
export async function metricsOf(runtime: Runtime): Promise<Registry> {
  const { log, view, settings } = runtime;
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `qualm_${name}`, help, labelNames, registers });
  const counter = (name: string, help: string, ...labelNames: string[]): Counter =>
    new Counter({ name: `qualm_${name}_total`, help, labelNames, registers });
  const now = Date.now();

  const waiting = gauge("approvals_open", "Questions that wait for a person.");
  let oldest = now;
  for await (const { requestedAt } of listApprovals(log)) {
    waiting.inc();
    oldest = Math.min(oldest, Date.parse(requestedAt));
  }
  gauge("approval_oldest_seconds", "How long the oldest open question has waited.").set((now - oldest) / 1000);

  const breakers = gauge("breakers_open", "Breakers that are open or half-open.", "scope", "state");
  breakers.set({ scope: "fleet", state: "open" }, 0);
  for (const { scope, state } of view.mood.breakers(now, view.governance.policy())) breakers.inc({ scope, state });

  const totals = await totalsOf(runtime);
  const countBy = (counts: Record<string, number>, name: string, help: string, label: string): void => {
    const metric = counter(name, help, label);
    for (const [value, count] of Object.entries(counts)) metric.inc({ [label]: value }, count);
  };
  countBy(totals.verdicts, "decisions", "Verdicts of the gate.", "verdict");
  countBy(totals.endings, "runs_ended", "Endings of runs. An undo ends its run anew.", "status");
  countBy(totals.driftAlerts, "drift_alerts", "Drift alerts.", "kind");
  counter("failed_rollbacks", "Rollbacks and undos that left something behind.").inc(totals.failedRollbacks);
  counter("low_confidence", "Changes that their planner was not sure enough of.").inc(totals.lowConfidence);

  const outbox = gauge("outbox_lag_seconds", "The age of the oldest event that is not yet on NATS.");
  if (settings.natsUrl) outbox.set(await lagSeconds(log, outboxCursor, publishedTypes));
  const webhooks = gauge("webhook_lag_seconds", "The age of the oldest notice that is not yet delivered.", "endpoint");
  for (const { label, cursor } of endpointsIn(settings.env))
    webhooks.set({ endpoint: label }, await lagSeconds(log, cursor, noticeTypes));
  return registry;
}

async function lagSeconds(log: EventLog, cursor: string, types: readonly EventType[]): Promise<number> {
  const position = (await log.snapshots.load(cursor))?.position ?? 0;
  for await (const { at } of log.after(position, types)) return Math.max(0, Date.now() - at) / 1000;
  return 0;
}
