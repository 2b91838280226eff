import { formatDuration, type Spend } from "@qualm/core";
import type { Drive } from "../drive.ts";
import { feel } from "./feel.ts";

/** Ends a run whose budget is spent. */
export async function exhaust(drive: Drive, measure: keyof Spend): Promise<void> {
  const { run } = drive;
  const limit = run.state.start.budget[measure] ?? 0;
  const reason = `The budget of ${measure === "milliseconds" ? formatDuration(limit) : `${limit} ${measure}`} is spent.`;
  run.record({ type: "run.failed", data: { reason } });
  const latest = run.state.steps.findLast((step) => step.check);
  if (latest) await feel(drive, latest, { outcome: "exhausted", story: reason });
}
