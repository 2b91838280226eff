import { endStatusSchema, eventSchemas, type Json, verdicts } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";
import { keptModel } from "../fleet/kept-projection.ts";
import type { Runtime } from "../runtime.ts";

type Counts = Record<string, number>;
export type Totals = { verdicts: Counts; endings: Counts; driftAlerts: Counts } & Record<
  "failedRollbacks" | "lowConfidence",
  number
>;

/** Counts over the whole log. */
export async function totalsOf(runtime: Runtime): Promise<Totals> {
  const { totals } = await keptModel<{ totals: Totals; snapshot(): Json }>(runtime, {
    name: "totals-1",
    types: ["step.checked", "run.ended", "drift.alerted"],
    eventsPerSnapshot: 1000,
    create(snapshot) {
      const totals = (snapshot as Totals | undefined) ?? noTotals();
      return { totals, snapshot: () => totals };
    },
    apply: ({ totals }, event) => count(totals, event),
  });
  return totals;
}

/** A series that begins at 0 lets Prometheus see its first increase. */
function noTotals(): Totals {
  const zeros = (names: readonly string[]): Counts => Object.fromEntries(names.map((name) => [name, 0]));
  return {
    verdicts: zeros(verdicts),
    endings: zeros(endStatusSchema.options),
    driftAlerts: zeros(eventSchemas["drift.alerted"].shape.kind.options),
    failedRollbacks: 0,
    lowConfidence: 0,
  };
}

function count(totals: Totals, { type, data }: LoggedEvent): void {
  const add = (counts: Counts, name: string): void => {
    counts[name] = (counts[name] ?? 0) + 1;
  };
  if (type === "drift.alerted") add(totals.driftAlerts, data.kind);
  if (type === "step.checked") {
    add(totals.verdicts, data.decision.verdict);
    if (data.decision.sources.includes("confidence")) totals.lowConfidence++;
  }
  if (type === "run.ended" && !data.idle) {
    add(totals.endings, data.status);
    if (data.status === "needs_attention" || data.left.length > 0) totals.failedRollbacks++;
  }
}
