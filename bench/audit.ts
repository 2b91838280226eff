import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runOfStream, runStream, type TimedEvent } from "@qualm/core";
import { copyLog, emptyHead } from "@qualm/log";
import { type Environment, timelineOf } from "@qualm/runtime";
import { startServers } from "../infra/servers.mjs";
import { type Figure, percentile, timeEach } from "../packages/lab/src/bench/figure.ts";
import { liveThrough, openWorker } from "../packages/runtime/src/testing/fleet-history.ts";
import { onScratchMachine, program } from "./scratch-machine.ts";

const decisionsLived = 10_000;
const eventsInAll = 1_000_000;
const seed = 7;

/** The audit's speed on each database, on a fleet's real history that is repeated to a million events. */
export function measure(): Promise<Figure[]> {
  return onScratchMachine(async ({ cwd, env }) => {
    await liveThrough(env, cwd, decisionsLived, seed);
    const servers = await startServers({ directory: join(cwd, "../servers") });
    try {
      const url = `${servers.env.QUALM_DATABASE_URL}`;
      const onPostgres = { ...env, QUALM_DATABASE_URL: url };
      await copyLog({ path: join(`${env.QUALM_HOME}`, "log.db") }, { url });
      // Together, as Postgres does its part on another core.
      const [runs] = await Promise.all([multiply(env), multiply(onPostgres)]);
      return [
        ...(await measureLog("SQLite", env, runs, cwd)),
        ...(await measureLog("Postgres", onPostgres, runs, cwd)),
      ];
    } finally {
      await servers.crash();
    }
  });
}

async function measureLog(database: string, env: Environment, runs: string[], folder: string): Promise<Figure[]> {
  const { runtime, close } = await openWorker(env);
  const timelines = await timeEach(200, (index) => timelineOf(runtime, `${runs[(index * 7919) % runs.length]}`));
  const written = runtime.view.governance.policies.versions[0]?.written as { rules: object[]; affect: object };
  await close();

  const rule = { id: "new", when: 'effects.exists(e, e.verb == "delete" && e.resource.startsWith("app://shop/7/"))' };
  const whatIfs = {
    "another rule": { ...written, rules: [...written.rules, { ...rule, verdict: "deny" }] },
    "another γ": { ...written, affect: { ...written.affect, gamma: 0.8 } },
  };
  const figures = [
    { case: "one run's timeline, p95", value: percentile(timelines, 0.95), unit: "ms" },
    ...timeCommand("verify", ["verify"], "events", env, folder),
    ...Object.entries(whatIfs).flatMap(([name, policy]) => {
      const file = join(folder, "policy.json");
      writeFileSync(file, JSON.stringify(policy));
      return timeCommand(`what-if, ${name}`, ["replay", "--policy", file], "decisions", env, folder);
    }),
  ];
  return figures.map((figure) => ({ ...figure, case: `audit: ${database}, ${figure.case}` }));
}

/**
 * Appends the runs again, later in time, until the log is long enough. Runs and scars get new ids, so that the fleet's
 * mood carries as much as after a real history of that length. Returns the first runs' ids.
 */
async function multiply(env: Environment): Promise<string[]> {
  const { runtime, close } = await openWorker(env);
  const { log } = runtime;
  const runs = new Map<string, TimedEvent[]>();
  let [start, count] = [Number.POSITIVE_INFINITY, await log.lastPosition()];
  for await (const event of log.events({})) {
    const run = runOfStream(event.stream);
    if (run) runs.set(run, [...(runs.get(run) ?? []), log.reveal(event)]);
    start = Math.min(start, event.at);
  }
  const spanMs = Date.now() - start;
  for (let round = 1; count < eventsInAll; round++) {
    const appends: Promise<unknown>[] = [];
    for (const [run, events] of runs) {
      if (count >= eventsInAll) break;
      const copies = events.map((event) => copyOf(event, `x${round}`, round * spanMs));
      appends.push(log.append(runStream(`${run}x${round}`), emptyHead, copies));
      count += events.length;
    }
    await Promise.all(appends);
  }
  await close();
  return [...runs.keys()];
}

function copyOf({ type, data, at }: TimedEvent, suffix: string, laterMs: number): TimedEvent {
  const renamed = {
    ...("run" in data && { run: `${data.run}${suffix}` }),
    ...(type === "scar.formed" && { id: `${data.id}${suffix}` }),
  };
  return { type, data: { ...data, ...renamed }, at: at + laterMs } as TimedEvent;
}

/** The whole command, start-up included. Its processor time tells its speed even where the machine is busy. */
function timeCommand(name: string, args: string[], unit: string, env: Environment, folder: string): Figure[] {
  const [probe, usageFile] = [join(folder, "probe.cjs"), join(folder, "usage.json")];
  const report = `require("fs").writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage()))`;
  writeFileSync(probe, `process.on("exit", () => ${report});`);
  const start = performance.now();
  const output = execFileSync(process.execPath, ["--require", probe, program, ...args, "--json"], {
    env,
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  const count: number = JSON.parse(`${output}`)[unit];
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usageFile, "utf8"));
  return [
    { case: name, value: count / seconds, unit: `${unit}/s` },
    { case: `${name}, by processor time`, value: count / ((userCPUTime + systemCPUTime) / 1e6), unit: `${unit}/s` },
    { case: `${name}, peak memory`, value: maxRSS / 1024, unit: "MB" },
  ];
}
