import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runStream } from "@qualm/core";
import {
  answerApproval,
  applyFleet,
  applyPolicy,
  type Environment,
  type Host,
  listApprovals,
  openRuntime,
  type Runtime,
  startRun,
} from "@qualm/runtime";
import { openHost } from "@qualm/worker";
import pg from "pg";
import { startServers } from "../infra/servers.mjs";
import { type Figure, percentile, timeEach } from "../packages/lab/src/bench/figure.ts";

const agentCount = 1000;
const workerCount = 3;
const mostWaiting = Number(process.env.QUALM_BENCH_WAITING ?? 10_000);
const samples = [1, 2, 3, 4, 5].map((fifths) => Math.round((mostWaiting * fifths) / 5));
const mostInFlight = 64;
const answerCount = 50;
const idleSeconds = 5;
const longestWaitMs = 900_000;
const reportUsage =
  'process.on("message", () => { const { user, system } = process.cpuUsage(); gc();' +
  "process.send({ ...process.memoryUsage(), cpuMs: (user + system) / 1000, afterMs: Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000 }); })";

/** `cpuMs` was read before the collection that the report forces, and `afterMs` after it. */
type Usage = NodeJS.MemoryUsage & { cpuMs: number; afterMs: number };
type Note = (what: string, value: number, unit: string) => void;

interface Fleet {
  runtime: Runtime;
  /** Embedded workers find their work in the log, and need no waking. */
  host: Host | undefined;
  workers: ChildProcess[];
  folder: string;
  runs: string[];
}

/** 1,000 agents and three workers, as the questions that wait for a person pile up to 10,000. */
export async function measure(): Promise<Figure[]> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const figures: Figure[] = [];
  const noteFor =
    (setUp: string): Note =>
    (what, value, unit) => {
      figures.push({ case: `scale, ${setUp}: ${what}`, value, unit });
      // It takes many minutes.
      console.error(`${setUp}: ${what}: ${value.toFixed(1)} ${unit}`);
    };
  const servers = await startServers({ directory: join(root, "servers") });
  try {
    await measureSetUp(join(root, "embedded"), {}, noteFor("embedded"));
    await measureSetUp(join(root, "cluster"), servers.env, noteFor("cluster"));
    return figures;
  } finally {
    await servers.crash();
    rmSync(root, { recursive: true });
  }
}

async function measureSetUp(root: string, setUp: Environment, note: Note): Promise<void> {
  const folder = join(root, "app");
  mkdirSync(folder, { recursive: true });
  const env = { ...setUp, QUALM_HOME: join(root, "state") };
  const runtime = await openRuntime({ env, warn: console.error });
  const agents = Array.from({ length: agentCount }, (_, index) => ({ name: `agent-${index}` }));
  await applyFleet(runtime, { agents }, folder, "operator");
  await applyPolicy(runtime, { rules: [{ id: "review", when: 'tool == "fs.write"', verdict: "ask" }] }, "operator");
  const host = runtime.settings.temporal && (await openHost(runtime));
  const fleet: Fleet = { runtime, host, workers: [], folder, runs: [] };
  try {
    for (let count = 0; count < workerCount; count++) await addWorker(fleet, env);
    await pileUp(fleet, note);
    await workUnderLoad(fleet, note);
    if (setUp.QUALM_DATABASE_URL) await inspectPostgres(setUp.QUALM_DATABASE_URL, fleet.runs.length, note);
    const [startMs = 0] = await timeEach(1, () => addWorker(fleet, env));
    note("starting another worker", startMs, "ms");
  } finally {
    for (const worker of fleet.workers) worker.kill("SIGKILL");
    await host?.close();
    await runtime.close();
  }
}

async function pileUp({ runtime, host, workers, folder, runs }: Fleet, note: Note): Promise<void> {
  const cpuBefore = sum(await usagesOf(workers), "afterMs");
  const startedAt = performance.now();
  let [waiting, position] = [0, 0];
  for (const sample of samples) {
    await until(async () => {
      const starting = Array.from(
        { length: Math.min(sample, waiting + mostInFlight) - runs.length },
        async (_, index) => {
          const number = runs.length + index;
          const steps = [{ id: "1", tool: "fs.write", args: { path: `${number}.txt`, content: "approved\n" } }];
          const run = await startRun(runtime, { folder, agent: `agent-${number % agentCount}`, steps });
          await host?.wake(run);
          return run;
        },
      );
      runs.push(...(await Promise.all(starting)));
      for await (const event of runtime.log.after(position, ["approval.requested"]))
        [waiting, position] = [waiting + 1, event.position];
      return waiting >= sample;
    });
    const usages = await usagesOf(workers);
    note(`largest live heap of a worker at ${sample} waiting`, most(usages, "heapUsed") / 2 ** 20, "MB");
    note(`largest resident size of a worker at ${sample} waiting`, most(usages, "rss") / 2 ** 20, "MB");
  }
  note("runs brought to their question", (runs.length * 1000) / (performance.now() - startedAt), "runs/s");
  note("workers' processor time for each", (sum(await usagesOf(workers), "cpuMs") - cpuBefore) / runs.length, "ms");
}

async function workUnderLoad({ runtime, host, workers, runs }: Fleet, note: Note): Promise<void> {
  const { log } = runtime;
  let listed = 0;
  const [listMs = 0] = await timeEach(1, async () => {
    for await (const _ of listApprovals(log)) listed++;
  });
  if (listed !== runs.length) throw new Error(`${listed} approvals are listed for ${runs.length} waiting runs.`);
  note(`listing ${listed} approvals`, listMs, "ms");

  const answers = await timeEach(answerCount, async (index) => {
    const run = await answerApproval(runtime, `${runs[Math.floor((index * runs.length) / answerCount)]}`, {
      approved: true,
      by: "operator",
    });
    await host?.wake(run);
    await until(async () => (await log.last(runStream(run)))?.type === "run.ended");
  });
  note("from an answer to the run's end, median", percentile(answers, 0.5), "ms");
  note("from an answer to the run's end, 95th percentile", percentile(answers, 0.95), "ms");

  const cpuBefore = sum(await usagesOf(workers), "afterMs");
  await sleep(idleSeconds * 1000);
  const idleMs = (sum(await usagesOf(workers), "cpuMs") - cpuBefore) / workers.length;
  note("processor time of an idle worker", idleMs / idleSeconds / 10, "% of a core");
}

async function inspectPostgres(url: string, runCount: number, note: Note): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query("select pg_total_relation_size('qualm_events') as bytes");
  await client.end();
  note("log for each waiting run, with indexes", rows[0].bytes / runCount / 1024, "KB");
}

async function addWorker({ workers }: Fleet, env: Environment): Promise<void> {
  const worker = fork(join(dirname(`${process.argv[1]}`), "main.js"), ["worker"], {
    env,
    execArgv: ["--expose-gc", "--import", `data:text/javascript,${reportUsage}`],
    silent: true,
  });
  workers.push(worker);
  let said = "";
  worker.stderr?.on("data", (text) => {
    said += text;
  });
  await until(async () => said.includes("ready") || worker.exitCode !== null);
  if (worker.exitCode !== null) throw new Error(`A worker did not start: ${said}`);
}

function usagesOf(workers: ChildProcess[]): Promise<Usage[]> {
  return Promise.all(workers.map((worker) => worker.send("usage") && once(worker, "message").then(([usage]) => usage)));
}

async function until(probe: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + longestWaitMs; !(await probe()); await sleep(5))
    if (Date.now() > deadline) throw new Error("The fleet has stalled.");
}

function sum(usages: Usage[], key: keyof Usage): number {
  return usages.reduce((total, usage) => total + usage[key], 0);
}

function most(usages: Usage[], key: keyof Usage): number {
  return Math.max(...usages.map((usage) => usage[key]));
}
