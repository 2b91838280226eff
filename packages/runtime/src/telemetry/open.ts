import type { EventLog } from "@qualm/log";
import type { CommitListener } from "../journal.ts";
import type { Environment } from "../settings.ts";

export interface Telemetry {
  observe: CommitListener;
  close(): Promise<void>;
}

/** Telemetry is on when an OTLP endpoint is set. Otherwise its libraries aren't even loaded. */
export async function openTelemetry(env: Environment, log: EventLog): Promise<Telemetry | undefined> {
  const isOn = (signal: string): boolean =>
    env.OTEL_SDK_DISABLED !== "true" &&
    Boolean(env.OTEL_EXPORTER_OTLP_ENDPOINT || env[`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`]);
  const parts = [
    ...(isOn("TRACES") ? [(await import("./traces.ts")).openTraces(log)] : []),
    ...(isOn("METRICS") ? [(await import("./metrics.ts")).openMetrics()] : []),
  ];
  if (parts.length === 0) return undefined;
  return {
    observe(run, events) {
      for (const part of parts) part.observe(run, events);
    },
    // A collector that is down must not fail the command.
    close: async () => void (await Promise.allSettled(parts.map((part) => part.close()))),
  };
}
