import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type EventType, InputError, runOfStream, runStream } from "@qualm/core";
import {
  type Anchors,
  type Checkpoint,
  erase,
  type LoggedEvent,
  parseCheckpoint,
  prune,
  takeCheckpoint,
  type Verification,
  verifyLog,
} from "@qualm/log";
import { openFleetView } from "../fleet/fleet-view.ts";
import { rootOf } from "../ids.ts";
import { reportOf, unfinishedRuns } from "../operations/report.ts";
import type { Runtime } from "../runtime.ts";
import { payloadEraser } from "./payloads.ts";

/** Checks the log, by default also against the last checkpoint that was taken from this state folder. */
export async function verifyStore(runtime: Runtime, anchors: Anchors = {}): Promise<Verification> {
  return verifyLog(runtime.log, { ...anchors, checkpoint: anchors.checkpoint ?? keptCheckpoint(runtime) });
}

/** Signs the log's heads if it is whole, and keeps a copy in the state folder. */
export async function checkpointLog(runtime: Runtime, by: string): ReturnType<typeof takeCheckpoint> {
  const taken = await takeCheckpoint(runtime.log, by, keptCheckpoint(runtime));
  if (!taken.checkpoint) return taken;
  const path = checkpointPath(runtime);
  writeFileSync(`${path}.${process.pid}`, JSON.stringify(taken.checkpoint), { mode: 0o600, flush: true });
  renameSync(`${path}.${process.pid}`, path);
  return taken;
}

/** Named after where the log is kept, which nobody can change from inside the database. */
function checkpointPath({ settings }: Runtime): string {
  const { home, databaseUrl } = settings;
  const place = databaseUrl?.replace(/^.*[@]|^.*\/\/|\?.*$/g, "").replace(/\W+/g, "-");
  return join(home, `checkpoint${place ? `-${place}` : ""}.json`);
}

function keptCheckpoint(runtime: Runtime): Checkpoint | undefined {
  const path = checkpointPath(runtime);
  return existsSync(path) ? parseCheckpoint(readFileSync(path, "utf8"), path) : undefined;
}

export interface ErasureRequest {
  by: string;
  reason: string;
  /** Left out, every step, and the runs that it delegated. */
  step?: string;
}

/** Erases what people, models and tools wrote in a finished run. Who did what to which resource stays. */
export async function erasePayloads(
  { log }: Runtime,
  run: string,
  { step, ...request }: ErasureRequest,
): Promise<{ run: string; erased: number }> {
  const { steps } = await reportOf(log, run);
  if (step !== undefined && !steps.some(({ id }) => id === step)) {
    throw new InputError(`Run ${run} has no step ${JSON.stringify(step)}. \`qualm show ${run}\` lists its steps.`);
  }
  const open = (await unfinishedRuns(log)).find((other) => rootOf(other) === rootOf(run));
  if (open) throw new InputError(`Run ${open} has not ended, and may still need what would be erased.`);
  let erased = 0;
  for (const stream of step === undefined ? await log.family(runStream(run)) : [runStream(run)]) {
    erased += await erase(log, stream, { ...request, remainderOf: payloadEraser(step) });
  }
  return { run, erased };
}

export interface Pruning {
  runs: number;
  events: number;
  /** Old enough, but unfinished, in need of attention, or the source of a scar, a breaker or an answer that still counts. */
  kept: number;
}

/** Drops the runs whose last event is older than `olderThanMs`. A run goes with all that it delegated, or not at all. */
export async function pruneRuns(
  runtime: Runtime,
  olderThanMs: number,
  by: string,
  { dryRun = false } = {},
): Promise<Pruning> {
  const { log } = runtime;
  const cutOff = Date.now() - olderThanMs;
  const needed = await neededRoots(runtime);
  const recent = new Set<string>();
  const old: (Pick<LoggedEvent, "stream" | "version" | "hash"> & { root: string })[] = [];
  for (const stream of (await log.streamLengths()).keys()) {
    const run = runOfStream(stream);
    const last = run === undefined ? undefined : await log.last(stream);
    if (run === undefined || !last) continue;
    const root = rootOf(run);
    if (last.type !== "run.ended" || last.data.status === "needs_attention") needed.add(root);
    if (last.at > cutOff) recent.add(root);
    else old.push({ stream, version: last.version, hash: last.hash, root });
  }
  const doomed = old.filter(({ root }) => !needed.has(root) && !recent.has(root));
  const counts = { events: doomed.reduce((sum, { version }) => sum + version, 0), kept: old.length - doomed.length };
  if (dryRun || doomed.length === 0) return { runs: doomed.length, ...counts };
  // Dropping a run that was tampered with would destroy the evidence.
  assertWhole(await verifyStore(runtime));
  return { runs: await prune(log, doomed, by), ...counts };
}

/** Retention must not loosen the gate, so a run stays while the fleet still learns from it. */
async function neededRoots({ log, view }: Runtime): Promise<Set<string>> {
  await view.catchUp();
  const [now, policy] = [Date.now(), view.governance.policy()];
  const runs = view.mood.scars(now, policy).map(({ run }) => run);
  const counted = view.mood
    .breakers(now, policy)
    .flatMap(({ openedAt, signal }) => (signal === "alert" ? [] : openedAt - policy.breakers[signal].within));
  for (const filter of [
    { types: ["trust.answered" as const], since: now - policy.trust.forgetAfter },
    { types: ["affect.felt" as const], since: Math.min(now, ...counted) },
  ]) {
    for await (const { stream } of log.events<EventType>(filter)) runs.push(runOfStream(stream) ?? stream);
  }
  return new Set(runs.map(rootOf));
}

/** Derives the heads and the snapshots from the events again. A reader whose snapshot isn't made here makes it on first use. */
export async function rebuildProjections(runtime: Runtime): Promise<{ events: number; streams: number }> {
  const { log } = runtime;
  const verification = await verifyStore(runtime);
  assertWhole(verification);
  await log.store.rebuildHeads();
  await log.snapshots.clear();
  await (await openFleetView(log, true)).trust();
  await (await import("../memory/memories.ts")).rebuildMemories(runtime);
  return { events: verification.events, streams: verification.streams };
}

function assertWhole({ faults: [fault] }: Verification): void {
  if (fault) throw new Error(`The log is not whole, so it is left as it is: ${fault}.`);
}
