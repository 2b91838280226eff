import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileResource, runStream, type Step, type Tool } from "@qualm/core";
import { type Environment, type Host, openRuntime, type Runtime, startRun } from "@qualm/runtime";
import { openHost, serve } from "@qualm/worker";
import { z } from "zod";
import { startServers } from "../infra/servers.mjs";
import type { Figure } from "../packages/lab/src/bench/figure.ts";

const stepsInRun = 20;
const warmUpMs = 1000;
const measureMs = 3000;

/** Does nothing, but is declared as a captured change, so it takes the whole way through the gate and the log. */
const noOp: Tool<{ path: string }> = {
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

const kinds: Record<string, (path: string) => Omit<Step, "id">> = {
  "no-op": (path) => ({ tool: noOp.name, args: { path } }),
  "captured write": (path) => ({ tool: "fs.write", args: { path, content: `${Math.random()}\n` } }),
};

/** Durable steps a second, on each set-up. */
export async function measure(): Promise<Figure[]> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const servers = await startServers({ directory: join(root, "servers") });
  const setUps: Record<string, Environment> = {
    SQLite: {},
    Postgres: { QUALM_DATABASE_URL: servers.env.QUALM_DATABASE_URL },
    Temporal: servers.env,
  };
  const figures: Figure[] = [];
  try {
    for (const [setUp, env] of Object.entries(setUps)) {
      const folder = join(root, setUp);
      mkdirSync(folder);
      await withSetUp({ ...env, QUALM_HOME: join(root, `${setUp}-state`) }, async (runtime, host) => {
        for (const [kind, stepOn] of Object.entries(kinds)) {
          for (const lanes of [1, 32]) {
            const runOn = (lane: number): Promise<void> => runPlan(runtime, host, folder, () => stepOn(`${lane}.txt`));
            await stepsPerSecond(lanes, warmUpMs, runOn);
            const value = await stepsPerSecond(lanes, measureMs, runOn);
            figures.push({ case: `steps: ${setUp}, ${kind}, ${lanes} at a time`, value, unit: "steps/s" });
          }
        }
      });
    }
  } finally {
    await servers.crash();
    rmSync(root, { recursive: true });
  }
  return figures;
}

async function withSetUp(env: Environment, work: (runtime: Runtime, host: Host) => Promise<void>): Promise<void> {
  const runtime = await openRuntime({ env, tools: [noOp], warn: console.error });
  const host = await openHost(runtime);
  const stop = new AbortController();
  const worker = runtime.settings.temporal && serve(runtime, { host, stop: stop.signal, onReady: () => {} });
  await work(runtime, host);
  stop.abort();
  await worker;
  await host.close();
  await runtime.close();
}

async function runPlan(runtime: Runtime, host: Host, folder: string, step: () => Omit<Step, "id">): Promise<void> {
  const steps = Array.from({ length: stepsInRun }, (_, index) => ({ id: `${index + 1}`, ...step() }));
  const run = await startRun(runtime, { folder, steps });
  await host.settle(run);
  const last = await runtime.log.last(runStream(run));
  if (last?.type !== "run.ended" || last.data.status !== "completed")
    throw new Error(`Run ${run} stopped at ${JSON.stringify(last)}`);
}

async function stepsPerSecond(
  lanes: number,
  milliseconds: number,
  runOn: (lane: number) => Promise<void>,
): Promise<number> {
  const start = performance.now();
  let runs = 0;
  await Promise.all(
    Array.from({ length: lanes }, async (_, lane) => {
      for (; performance.now() - start < milliseconds; runs++) await runOn(lane);
    }),
  );
  return (runs * stepsInRun * 1000) / (performance.now() - start);
}
