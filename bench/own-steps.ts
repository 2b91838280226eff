// Qualm as an engine of the benchmark, under the default policy. On Temporal, this process is also the worker.
import { runStream, type Step } from "@qualm/core";
import { openRuntime, type RunRequest, startRun } from "@qualm/runtime";
import { openHost, serve } from "@qualm/worker";
import type { Round } from "./engine.ts";
import { noOp } from "./no-op.ts";
import { serveRounds, setUp, stepsInRun } from "./peers/rounds.mjs";

const { env, folder, model } = setUp;

function taskOf(kind: Round["kind"], path: string): Omit<RunRequest, "folder"> {
  if (kind === "llm") return { goal: path, model };
  const action = (): Omit<Step, "id"> =>
    kind === "write"
      ? { tool: "fs.write", args: { path, content: `${Math.random()}\n` } }
      : { tool: noOp.name, args: { path } };
  return { steps: Array.from({ length: stepsInRun }, (_, index) => ({ id: `${index + 1}`, ...action() })) };
}

const runtime = await openRuntime({ env, tools: [noOp], warn: console.error });
const host = await openHost(runtime);
if (runtime.settings.temporal) void serve(runtime, { host, stop: new AbortController().signal, onReady: () => {} });

serveRounds(async (kind, lane) => {
  const run = await startRun(runtime, { folder, ...taskOf(kind, `${lane}.txt`) });
  await host.settle(run);
  const last = await runtime.log.last(runStream(run));
  // Each step is at least three events: its check, its start and its end.
  const isWhole = last?.type === "run.ended" && last.data.status === "completed" && last.version > 3 * stepsInRun;
  if (!isWhole) throw new Error(`Run ${run} stopped at ${JSON.stringify(last)}`);
});
