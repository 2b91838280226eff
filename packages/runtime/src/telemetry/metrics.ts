import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { stepOf, type TimedEvent } from "@qualm/core";
import type { Journal } from "../journal.ts";
import { attribute, exportTimeoutMs, serviceResource } from "./conventions.ts";
import type { Telemetry } from "./open.ts";

const exportIntervalMs = 10_000;

export function openMetrics(): Telemetry {
  const exporter = new OTLPMetricExporter({ timeoutMillis: exportTimeoutMs });
  const reader = new PeriodicExportingMetricReader({ exporter, exportIntervalMillis: exportIntervalMs });
  const provider = new MeterProvider({ resource: serviceResource(), readers: [reader] });
  const meter = provider.getMeter("qualm");
  const verdicts = meter.createCounter("qualm.verdicts", { description: "Checks, by verdict" });
  const runs = meter.createCounter("qualm.runs", { description: "Runs that ended, by status" });
  const tokens = meter.createCounter("qualm.tokens", { description: "Tokens that planners used" });
  const approvals = meter.createCounter("qualm.approvals", { description: "Questions asked and answered" });
  const breakers = meter.createCounter("qualm.breakers.opened", { description: "Breakers that opened" });
  const durations = meter.createHistogram("qualm.step.duration", { description: "How long actions took", unit: "ms" });

  const count = ({ state }: Journal, { type, data, at }: TimedEvent): void => {
    const agent = { [attribute.agent]: state.agent };
    if (type === "step.checked") verdicts.add(1, { ...agent, [attribute.verdict]: data.decision.verdict });
    else if (type === "run.ended" && !data.idle) runs.add(1, { ...agent, [attribute.status]: data.status });
    else if (type === "plan.proposed") tokens.add(data.tokens, agent);
    else if (type === "approval.requested") approvals.add(1, { ...agent, [attribute.status]: "asked" });
    else if (type === "approval.answered")
      approvals.add(1, { ...agent, [attribute.status]: data.approved ? "approved" : "rejected" });
    else if (type === "breaker.opened") breakers.add(1, agent);
    else if (type === "step.finished") {
      const act = stepOf(state, data.step).acts[data.part];
      const status = data.ok ? "succeeded" : "failed";
      if (act) durations.record(at - act.startedAt, { [attribute.tool]: act.action.tool, [attribute.status]: status });
    }
  };
  return {
    observe(run, events) {
      for (const event of events) count(run, event);
    },
    close: () => provider.shutdown(),
  };
}
