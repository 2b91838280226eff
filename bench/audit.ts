import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runOfStream, runStream, type TimedEvent } from "@qualm/core";
import { type EventLog, emptyHead } from "@qualm/log";
import { type Environment, replay, timelineOf } from "@qualm/runtime";
import { startServers } from "../infra/servers.mjs";
import { type Figure, percentile, timeEach } from "../packages/lab/src/bench/figure.ts";
import { liveThrough, openWorker } from "../packages/runtime/src/testing/fleet-history.ts";
import { program } from "./scratch-machine.ts";

const decisionsLived = 100_000;
const eventsInAll = 1_000_000;
const seed = 7;

/** Replay of a fleet's real history on each database, and then the audit's speed on that history, copied to a million events. */
export async function measure(): Promise<Figure[]> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const servers = await startServers({ directory: join(root, "servers") });
  const databases = { SQLite: {}, Postgres: { QUALM_DATABASE_URL: servers.env.QUALM_DATABASE_URL } };
  const figures: Figure[] = [];
  try {
    for (const [database, settings] of Object.entries(databases)) {
      const env = { ...settings, QUALM_HOME: join(root, database) };
      await liveThrough(env, root, decisionsLived, seed);
      const measured = await measureLog(env, root);
      figures.push(...measured.map((figure) => ({ ...figure, case: `audit: ${database}, ${figure.case}` })));
    }
  } finally {
    await servers.crash();
    rmSync(root, { recursive: true });
  }
  return figures;
}

async function measureLog(env: Environment, folder: string): Promise<Figure[]> {
  const { runtime, close } = await openWorker(env);
  const { decisions, changed } = await replay(runtime, {});
  const runs = await multiply(runtime.log);
  const timelines = await timeEach(200, (index) => timelineOf(runtime, `${runs[(index * 7919) % runs.length]}`));
  const written = runtime.view.governance.policies.versions[0]?.written as { rules: object[]; affect: object };
  await close();

  const rule = { id: "new", when: 'effects.exists(e, e.verb == "delete" && e.resource.startsWith("app://shop/7/"))' };
  const whatIfs = {
    "another rule": { ...written, rules: [...written.rules, { ...rule, verdict: "deny" }] },
    "another γ": { ...written, affect: { ...written.affect, gamma: 0.8 } },
  };
  return [
    { case: "verdicts replayed", value: decisions, unit: "verdicts" },
    { case: "verdicts that came out differently", value: changed.length, unit: "verdicts" },
    { case: "one run's timeline, p95", value: percentile(timelines, 0.95), unit: "ms" },
    ...timeCommand("verify", ["verify"], "events", env, folder),
    ...Object.entries(whatIfs).flatMap(([name, policy]) => {
      const file = join(folder, "policy.json");
      writeFileSync(file, JSON.stringify(policy));
      return timeCommand(`what-if, ${name}`, ["replay", "--policy", file], "decisions", env, folder);
    }),
  ];
}

/** Appends the runs again under new ids, later in time, until the log is long enough. Returns the first runs' ids. */
async function multiply(log: EventLog): Promise<string[]> {
  const runs = [...(await log.streamLengths()).keys()].flatMap((stream) => runOfStream(stream) ?? []);
  const span = Date.now() - ((await log.first(runStream(`${runs[0]}`)))?.at ?? 0);
  for (let copy = 0, length = await log.lastPosition(); length < eventsInAll; copy++) {
    const run = `${runs[copy % runs.length]}`;
    const round = 1 + Math.floor(copy / runs.length);
    const events: TimedEvent[] = [];
    for await (const event of log.read(runStream(run)))
      events.push({ ...log.reveal(event), at: event.at + round * span });
    await log.append(runStream(`${run}x${round}`), emptyHead, events);
    length += events.length;
  }
  return runs;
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
