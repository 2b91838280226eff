import { setTimeout as sleep } from "node:timers/promises";
import { InputError, type Json, runStream, type Task, type Trigger, triggerStepId } from "@qualm/core";
import { type Release, sha256 } from "@qualm/log";
import { checkPlan } from "@qualm/planner";
import type { Host } from "../host.ts";
import { rootOf } from "../ids.ts";
import type { Runtime } from "../runtime.ts";
import { unfinishedRuns } from "./report.ts";
import { startRun } from "./start.ts";

/** Work that was meant for the night must not start in the morning because a worker was down. */
export const mostLateMs = 600_000;
export const mostPayloadBytes = 256 * 1024;
const mostPayloadNesting = 64;
const lockPollMs = 10;
const lockPatienceMs = 10_000;

export type Firing = { outcome: "started" | "duplicate"; run: string } | { outcome: "busy" | "halted" | "dropped" };

export interface Delivery {
  /** Deliveries to one trigger that have the same id start one run. */
  id: string;
  /** JSON, or else any text. */
  body: string;
}

/** Starts a schedule's run for one due time, however many workers ask, unless its last run is unfinished. */
export async function fireSchedule(runtime: Runtime, host: Host, name: string, dueAt: number): Promise<Firing> {
  await runtime.view.catchUp();
  const { governance } = runtime.view;
  const schedule = governance.fleet?.schedules.find((each) => each.name === name);
  if (!schedule || Date.now() - dueAt > mostLateMs) return { outcome: "dropped" };
  if (governance.haltOf([schedule.agent])) return { outcome: "halted" };
  const prefix = await runPrefix(runtime, "schedule", name);
  return startOnce(runtime, host, schedule, { prefix, key: dueAt.toString(36), concurrency: 1 });
}

/** Starts a trigger's run. That of a paused agent waits in the log, so that the delivery is not lost. */
export async function deliver(runtime: Runtime, host: Host, trigger: Trigger, { id, body }: Delivery): Promise<Firing> {
  if (Buffer.byteLength(body) > mostPayloadBytes)
    throw new InputError(`A payload has at most ${mostPayloadBytes / 1024} KiB.`);
  const payload = payloadIn(body);
  if (runtime.view.governance.haltOf([trigger.agent]) === "stopped") return { outcome: "halted" };
  const prefix = await runPrefix(runtime, "trigger", trigger.name);
  const { concurrency } = trigger;
  return startOnce(runtime, host, trigger, { prefix, key: sha256(id).slice(0, 16), concurrency, payload });
}

/** A task's runs are known by their ids. Logs can share a Temporal namespace, so the log is part of it. */
export async function runPrefix({ log }: Runtime, kind: "schedule" | "trigger", name: string): Promise<string> {
  return `${sha256(`${await log.id()} ${kind} ${name}`).slice(0, 8)}_`;
}

export function runsWithPrefix(runs: readonly string[], prefix: string): string[] {
  return runs.filter((run) => run.startsWith(prefix) && rootOf(run) === run);
}

/** Does `work` while no other process of the fleet holds the lock of that name. */
export async function withFleetLock<Result>(
  runtime: Runtime,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const locks = await runtime.locks("fleet");
  for (const deadline = Date.now() + lockPatienceMs; Date.now() < deadline; await sleep(lockPollMs)) {
    const release: Release | undefined = await locks.tryAcquire([{ name, shared: false }]);
    if (release) return work().finally(release);
  }
  throw new Error(`Another process has held the lock on ${name} for too long.`);
}

async function startOnce(
  runtime: Runtime,
  host: Host,
  { name, agent, workspace, goal, steps }: Task,
  { prefix, key, concurrency, payload }: { prefix: string; key: string; concurrency: number; payload?: Json },
): Promise<Firing> {
  const { log, view, tools } = runtime;
  const run = `${prefix}${key}`;
  const firing = await withFleetLock(runtime, `the runs of ${name}`, async (): Promise<Firing> => {
    const { origin } = view.governance;
    if (!origin) return { outcome: "dropped" };
    if ((await log.head(runStream(run))).version > 0) return { outcome: "duplicate", run };
    if (runsWithPrefix(await unfinishedRuns(log), prefix).length >= concurrency) return { outcome: "busy" };
    await startRun(runtime, {
      id: run,
      name,
      agent,
      folder: origin.directory,
      workspace,
      host: runtime.settings.temporal && (view.governance.agent(agent).host ?? origin.host),
      goal,
      steps: steps && checkPlan({ steps }, [...tools.values()], payload === undefined ? [] : [triggerStepId]).steps,
      payload,
    });
    return { outcome: "started", run };
  });
  // Whoever logged a duplicate may have died before waking it.
  if ("run" in firing) await host.wake(run);
  return firing;
}

function payloadIn(body: string): Json {
  // An id past 2^53 would silently become another, so it is kept as its digits.
  const exact = (token: string): string =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  let payload: Json;
  try {
    JSON.parse(body);
    payload = JSON.parse(body.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, exact));
  } catch {
    return body;
  }
  if (isDeeperThan(payload, mostPayloadNesting))
    throw new InputError(`A payload nests at most ${mostPayloadNesting} levels.`);
  return payload;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}
