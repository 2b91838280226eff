import type { Effect, Json, Model, Tool } from "@qualm/core";
import type { ScriptedRequest } from "@qualm/planner/scripted";
import { EmbeddedHost, type RunReport, type Runtime, reportOf, startRun } from "@qualm/runtime";
import type { z } from "zod";

/** Lets a model pursue a goal until its run ends or waits for a person. */
export async function pursue(
  runtime: Runtime,
  request: { agent: string; folder: string; goal: string; model: Model },
): Promise<RunReport> {
  const host = new EmbeddedHost(runtime);
  const run = await startRun(runtime, request);
  await host.settle(run).finally(() => host.close());
  return reportOf(runtime.log, run);
}

/** The lessons in a request's prompt: all that a simulated agent knows of earlier runs. */
export function notesIn({ system }: ScriptedRequest): string[] {
  return [...system.matchAll(/^- (".*")$/gm)].map(([, quoted]) => JSON.parse(`${quoted}`));
}

/** Stands in for a service. It contacts nothing. */
export function readingTool<Args>(
  spec: { name: string; description: string; schema: z.ZodType<Args> },
  resourceOf: (args: Args) => string | undefined,
  answer: (args: Args) => Json,
): Tool<Args> {
  const effectsOf = (resource?: string): Effect[] =>
    resource ? [{ verb: "read", resource, recovery: "none-needed" }] : [];
  return {
    ...spec,
    assess: (args) => ({ effects: effectsOf(resourceOf(args)) }),
    run: async (args) => ({ ok: true, output: answer(args) }),
  };
}
