import { join } from "node:path";
import { fileResource, type Model, runStream, type Step, type Tool } from "@qualm/core";
import { type Environment, openRuntime, type RunRequest, startRun } from "@qualm/runtime";
import { openHost, serve } from "@qualm/worker";
import { z } from "zod";
import { stepsInRun, stepsPerSecond } from "./peers/rate.mjs";
import type { Case } from "./peers.ts";

/** Does nothing, but is declared as a captured change, so it takes the whole way through the gate and the log. */
export const noOp: Tool<{ path: string }> = {
  name: "no-op",
  description: "Does nothing.",
  schema: z.strictObject({ path: z.string() }),
  assess: ({ path }, { workspace }) => ({
    effects: [
      { verb: "modify", resource: fileResource(join(workspace, path)), recovery: "snapshot", harm: { data: 0.1 } },
    ],
  }),
  run: async () => ({ ok: true, output: null }),
};

function taskOf(kind: Case["kind"], path: string, model: Model): Omit<RunRequest, "folder"> {
  if (kind === "llm") return { goal: path, model };
  const action = (): Omit<Step, "id"> =>
    kind === "write"
      ? { tool: "fs.write", args: { path, content: `${Math.random()}\n` } }
      : { tool: noOp.name, args: { path } };
  return { steps: Array.from({ length: stepsInRun }, (_, index) => ({ id: `${index + 1}`, ...action() })) };
}

/** Qualm's steps a second by case, under the default policy. On Temporal, this process is also the worker. */
export async function measureOwn(
  env: Environment,
  folder: string,
  model: Model,
  cases: Case[],
): Promise<Record<string, number>> {
  const runtime = await openRuntime({ env, tools: [noOp], warn: console.error });
  const host = await openHost(runtime);
  const stop = new AbortController();
  const worker = runtime.settings.temporal && serve(runtime, { host, stop: stop.signal, onReady: () => {} });
  const rates: Record<string, number> = {};
  for (const { name, kind, lanes } of cases) {
    rates[name] = await stepsPerSecond(lanes, async (lane) => {
      const run = await startRun(runtime, { folder, ...taskOf(kind, `${lane}.txt`, model) });
      await host.settle(run);
      const last = await runtime.log.last(runStream(run));
      // Each step is at least three events: its check, its start and its end.
      const isWhole = last?.type === "run.ended" && last.data.status === "completed" && last.version > 3 * stepsInRun;
      if (!isWhole) throw new Error(`Run ${run} stopped at ${JSON.stringify(last)}`);
    });
  }
  stop.abort();
  await worker;
  await host.close();
  await runtime.close();
  return rates;
}
