import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { jetstreamManager } from "@nats-io/jetstream";
import { moodStream } from "@qualm/affect";
import { connectToNats } from "@qualm/bus/connect";
import { fileResource, runStream } from "@qualm/core";
import { EmbeddedHost, type Environment, look, openRuntime, type Runtime, startRun } from "@qualm/runtime";
import { type Servers, startServers } from "../infra/servers.mjs";
import type { Figure } from "../packages/lab/src/bench/figure.ts";

const trials = 500;
const outageSeconds = 60;
const longestWaitMs = 10_000;

interface Pair {
  runtime: Runtime;
  listener: ChildProcess;
  folder: string;
}

/** From just before one process logs a scar until the gate of another asks because of it, and then with NATS down. */
export async function measure(): Promise<Figure[]> {
  if (process.send) return listen();
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const servers = await startServers({ directory: join(root, "servers"), only: ["postgres", "nats"] });
  try {
    return [
      ...(await withPair(join(root, "tail"), {}, (pair) => latencies(pair, "the embedded tail"))),
      ...(await withPair(join(root, "nats"), servers.env, async (pair) => [
        ...(await latencies(pair, "JetStream")),
        ...(await outage(pair, servers)),
      ])),
    ];
  } finally {
    await servers.crash();
    rmSync(root, { recursive: true });
  }
}

/** The second process. It is told which scar to expect, and puts the same delete to its gate until that tells the story. */
async function listen(): Promise<never> {
  const runtime = await openRuntime({ env: process.env });
  for (process.send?.("ready"); ;) {
    const [{ id, folder }] = await once(process, "message");
    const action = { tool: "fs.delete", args: { path: `${id}/data` } };
    for (const deadline = Date.now() + longestWaitMs; ; await sleep(1)) {
      const { verdict, reasons } = await look(runtime, action, { agent: "listener", folder });
      if (verdict === "ask" && reasons.some((reason) => reason.includes(storyOf(id)))) break;
      if (Date.now() > deadline) throw new Error(`The scar ${id} never came.`);
    }
    process.send?.(runtime.view.mood.scars(Date.now(), runtime.view.governance.policy()).length);
  }
}

async function withPair(root: string, setUp: Environment, work: (pair: Pair) => Promise<Figure[]>): Promise<Figure[]> {
  const folder = join(root, "app");
  mkdirSync(folder, { recursive: true });
  const env = { ...setUp, QUALM_HOME: join(root, "state") };
  const runtime = await openRuntime({ env });
  const listener = fork(`${process.argv[1]}`, ["empathy"], { env });
  try {
    await answerOf(listener);
    return await work({ runtime, listener, folder });
  } finally {
    listener.kill("SIGKILL");
    await runtime.close();
  }
}

async function latencies(pair: Pair, bus: string): Promise<Figure[]> {
  const times: number[] = [];
  for (let trial = 0; trial < trials; trial++) {
    const id = `trial-${trial}`;
    // Uneven pauses keep the trials out of step with any poll.
    await sleep(trial % 23);
    times.push((await scar(pair, id)).milliseconds);
    await pair.runtime.publish(moodStream, { type: "scar.forgiven", data: { id, agent: "hurt", by: "bench" } });
  }
  times.sort((a, b) => a - b);
  return [50, 99].map((percentile) => ({
    case: `empathy: scar to another process's gate over ${bus}, p${percentile}`,
    value: times[Math.ceil((trials * percentile) / 100) - 1] ?? Number.NaN,
    unit: "ms",
  }));
}

async function outage(pair: Pair, servers: Servers<"postgres" | "nats">): Promise<Figure[]> {
  const { runtime, folder } = pair;
  const host = new EmbeddedHost(runtime);
  const before = await publishedCount(servers.env.QUALM_NATS_URL);
  const totals = { scars: 0, heard: 0, completed: 0 };
  await servers.stop("nats");
  for (const end = Date.now() + outageSeconds * 1000; Date.now() < end;) {
    totals.heard = (await scar(pair, `outage-${++totals.scars}`)).heard;
    const steps = [{ id: "1", tool: "fs.write", args: { path: `routine-${totals.scars}.txt`, content: "x" } }];
    const run = await startRun(runtime, { folder, steps });
    await host.settle(run);
    const last = await runtime.log.last(runStream(run));
    if (last?.type === "run.ended" && last.data.status === "completed") totals.completed++;
  }
  await servers.start("nats");
  await sleep(longestWaitMs);
  const counts = {
    "scars formed, and runs started": totals.scars,
    "runs completed": totals.completed,
    "scars in the other process": totals.heard,
    "scars in JetStream afterwards": (await publishedCount(servers.env.QUALM_NATS_URL)) - before,
  };
  return Object.entries(counts).map(([what, value]) => ({
    case: `empathy: NATS stopped for ${outageSeconds} s, ${what}`,
    value,
    unit: "",
  }));
}

async function scar({ runtime, listener, folder }: Pair, id: string): Promise<{ milliseconds: number; heard: number }> {
  mkdirSync(join(folder, id));
  writeFileSync(join(folder, id, "data"), id);
  const marks = [{ verb: "delete" as const, resource: fileResource(join(folder, id, "data")) }];
  const data = { id, agent: "hurt", run: id, cause: "harmed" as const, story: storyOf(id), marks, cost: { data: 1 } };
  listener.send({ id, folder });
  const start = performance.now();
  const arrival = answerOf(listener).then((heard) => ({
    heard: Number(heard),
    milliseconds: performance.now() - start,
  }));
  await runtime.publish(moodStream, { type: "scar.formed", data });
  return arrival;
}

function storyOf(id: string): string {
  return `Deleting ${id} did harm.`;
}

async function answerOf(listener: ChildProcess): Promise<unknown> {
  return (await once(listener, "message", { signal: AbortSignal.timeout(2 * longestWaitMs) }))[0];
}

async function publishedCount(url: string): Promise<number> {
  const subject = "qualm.default.affect.hurt";
  // The outbox may be a moment behind.
  await sleep(1000);
  const connection = await connectToNats(url);
  const { streams } = await jetstreamManager(connection);
  const { state } = await streams.info("QUALM", { subjects_filter: subject }).finally(() => connection.close());
  return state.subjects?.[subject] ?? 0;
}
