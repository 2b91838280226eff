import { type Json, runStream } from "@qualm/core";
import { collectGarbage } from "@qualm/tools";
import { rootOf } from "../ids.ts";
import type { Runtime } from "../runtime.ts";
import { listRuns } from "./report.ts";

const dayMs = 86_400_000;

/** Drops the captures of runs that ended more than `keepDays` ago. A run that is unfinished or needs attention keeps its own. */
export async function collectCaptures(runtime: Runtime, keepDays: number): ReturnType<typeof collectGarbage> {
  const { log, settings } = runtime;
  const keep: Json[] = [];
  for await (const { run, status } of listRuns(log)) {
    const isOpen = status === "running" || status === "waiting" || status === "needs_attention";
    const lastActive = (await log.last(runStream(run)))?.at ?? 0;
    if (!isOpen && lastActive <= Date.now() - keepDays * dayMs && !(await hasOpenAncestor(runtime, run))) continue;
    for await (const event of log.read(runStream(run))) {
      const { capture } = log.reveal(event).data as { capture?: Json };
      if (capture !== undefined) keep.push(capture);
    }
  }
  return collectGarbage({ home: settings.home, keep });
}

/** A parent that is still at work may yet roll its finished child back. */
async function hasOpenAncestor({ log }: Runtime, run: string): Promise<boolean> {
  const root = rootOf(run);
  return root !== run && (await log.last(runStream(root)))?.type !== "run.ended";
}
