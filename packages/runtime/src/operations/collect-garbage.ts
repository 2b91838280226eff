import { type Json, runStream } from "@qualm/core";
import { collectGarbage } from "@qualm/tools";
import { rootOf } from "../ids.ts";
import type { Runtime } from "../runtime.ts";
import { listRuns } from "./report.ts";

const dayMs = 86_400_000;
const slowestCaptureMs = 60_000;

/** Drops the captures of runs that ended more than `keepDays` ago. A run that is unfinished or needs attention keeps its own. */
export async function collectCaptures(runtime: Runtime, keepDays: number): ReturnType<typeof collectGarbage> {
  const { log, settings, captureKey } = runtime;
  let hasRunningRun = false;
  const startedAt = Date.now();
  const keep: Json[] = [];
  for await (const { run, status } of listRuns(log)) {
    hasRunningRun ||= status === "running";
    const isOpen = status === "running" || status === "waiting" || status === "needs_attention";
    const lastActive = (await log.last(runStream(run)))?.at ?? 0;
    if (!isOpen && lastActive <= Date.now() - keepDays * dayMs && !(await hasOpenAncestor(runtime, run))) continue;
    for await (const event of log.read(runStream(run))) {
      const { capture } = log.reveal(event).data as { capture?: Json };
      if (capture !== undefined) keep.push(capture);
    }
  }
  // A step under way may have stored content that it has not logged yet.
  const graceMs = hasRunningRun ? Date.now() - startedAt + slowestCaptureMs : Date.now() - startedAt + 1;
  return collectGarbage({ home: settings.home, captureKey, keep, graceMs });
}

/** A parent that is still at work may yet roll its finished child back. */
async function hasOpenAncestor({ log }: Runtime, run: string): Promise<boolean> {
  const root = rootOf(run);
  return root !== run && (await log.last(runStream(root)))?.type !== "run.ended";
}
