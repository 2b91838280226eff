import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runStream, type Step } from "@qualm/core";
import { openRuntime, startRun } from "@qualm/runtime";
import { startServers } from "../infra/servers.mjs";
import type { Figure } from "../packages/lab/src/bench/figure.ts";
import { TemporalHost } from "../services/worker/src/temporal-host.ts";

const stepCount = 20_000;
/** Each sleep ends an activity, so that the history has reason to grow. */
const stepsPerSleep = 100;
const samples = [2000, 5000, 10_000, 15_000, 19_500];
const reportHeap = 'process.on("message", () => { gc(); process.send(process.memoryUsage().heapUsed); })';

/** One long run on Temporal: the worker's live heap along the way, and the longest history of its workflows. */
export async function measure(): Promise<Figure[]> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const folder = join(root, "app");
  mkdirSync(folder);
  const servers = await startServers({ directory: join(root, "servers") });
  const env = { ...servers.env, QUALM_HOME: join(root, "state") };
  const runtime = await openRuntime({ env, warn: console.error });
  const host = await TemporalHost.connect(runtime, { address: env.QUALM_TEMPORAL_ADDRESS, namespace: "default" });
  const worker = fork(join(dirname(`${process.argv[1]}`), "main.js"), ["worker"], {
    env,
    execArgv: ["--expose-gc", "--import", `data:text/javascript,${reportHeap}`],
  });
  const figures: Figure[] = [];
  const note = (what: string, value: number, unit: string): void =>
    void figures.push({ case: `long run: ${what}`, value, unit });
  try {
    const run = await startRun(runtime, {
      folder,
      steps: Array.from({ length: stepCount }, (_, index) => stepAt(index + 1)),
    });
    const startedAt = performance.now();
    await host.wake(run);
    for (const due = [...samples]; ; await sleep(200)) {
      const last = await runtime.log.last(runStream(run));
      if (last?.type === "run.ended" && last.data.status === "completed") break;
      if (last?.type === "run.ended" || last?.type === "approval.requested" || worker.exitCode !== null)
        throw new Error(`The run stopped at ${JSON.stringify(last)}`);
      if (last && "step" in last.data && Number(last.data.step) >= (due[0] ?? Number.POSITIVE_INFINITY))
        note(`worker's live heap at step ${due.shift()}`, await heapOf(worker), "MB");
    }
    note(`${stepCount} steps on Temporal`, (stepCount * 1000) / (performance.now() - startedAt), "steps/s");
    const lengths = await historyLengths(host, run);
    note("workflows, by continue-as-new", lengths.length, "workflows");
    note("longest history", Math.max(...lengths), "events");
    return figures;
  } finally {
    worker.kill("SIGKILL");
    await host.close();
    await runtime.close();
    await servers.crash();
    rmSync(root, { recursive: true });
  }
}

function stepAt(number: number): Step {
  const id = `${number}`;
  return number % stepsPerSleep === 0
    ? { id, tool: "sleep", args: { for: "50ms" } }
    : { id, tool: "fs.write", args: { path: `${number % 50}.txt`, content: `${number}\n` } };
}

async function heapOf(worker: ChildProcess): Promise<number> {
  worker.send("heap");
  const [bytes] = await once(worker, "message");
  return bytes / 2 ** 20;
}

async function historyLengths({ client }: TemporalHost, run: string): Promise<number[]> {
  await client.workflow.getHandle(run).result();
  const lengths: number[] = [];
  let execution: string | undefined;
  do {
    const events = (await client.workflow.getHandle(run, execution).fetchHistory()).events ?? [];
    lengths.push(events.length);
    execution = events[0]?.workflowExecutionStartedEventAttributes?.continuedExecutionRunId || undefined;
  } while (execution);
  return lengths;
}
