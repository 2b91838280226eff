import { setTimeout as sleep } from "node:timers/promises";
import { BoundedMap, messageOf } from "@qualm/core";
import type { Release } from "@qualm/log";
import type { Journal } from "./journal.ts";
import type { Runtime } from "./runtime.ts";

/** What a host lends to the activities. */
export interface Driver {
  runtime: Runtime;
  wake(run: string): Promise<void>;
  /** True when the host wants its process back. The step in hand finishes first. */
  isLeaving(): boolean;
}

/** A run in the hands of this process. */
export interface Drive extends Driver {
  run: Journal;
  /** Aborts when the run is cancelled, or can't be logged any more. */
  interruption: AbortController;
}

export class RunBusyError extends Error {
  override readonly name = "RunBusyError";
}

const shortestLockPollMs = 20;
const longestLockPollMs = 250;
const mostIdleRuns = 256;

/** Runs that this process has lately driven, so that the next activity reads only what is new. */
const idleRuns = new WeakMap<Runtime, Map<string, Journal>>();

export function keepAtHand(runtime: Runtime, run: Journal): void {
  idleRuns.getOrInsertComputed(runtime, () => new BoundedMap(mostIdleRuns)).set(run.id, run);
}

/**
 * Does `work` as the run's only driver on this machine. The lock ends with its process and no sooner, so holding it
 * proves that every earlier attempt from this state folder is dead.
 */
export async function withRun<Result>(
  driver: Driver,
  id: string,
  patienceMs: number,
  work: (drive: Drive) => Promise<Result>,
): Promise<Result> {
  const { runtime } = driver;
  const release = await lockRun(driver, id, patienceMs);
  let stopListening: (() => void) | undefined;
  try {
    const [run] = await Promise.all([takeRun(runtime, id), runtime.view.catchUp()]);
    const interruption = new AbortController();
    stopListening = runtime.view.onIntervention(id, () => {
      const isStopped = runtime.view.governance.haltOf([run.state.agent, ...run.state.principals]) === "stopped";
      run.refresh().then(
        () =>
          (isStopped || run.state.stopping?.status === "cancelled") &&
          interruption.abort(new Error("The run was cancelled.")),
        (error: unknown) => interruption.abort(error),
      );
    });
    run.isDriving = true;
    run.onOutage = (error) => {
      run.onOutage = undefined;
      runtime.warn(`Run ${id} waits for the log, which can't be written: ${messageOf(error)}`);
    };
    const result = await work({ ...driver, run, interruption }).catch(async (error: unknown) => {
      // Whatever went wrong, the outcomes that are known by now must not be lost with it.
      await run.commit().catch(() => {});
      throw error;
    });
    stopListening();
    await run.commit();
    run.isDriving = false;
    if (!run.state.end) keepAtHand(runtime, run);
    return result;
  } finally {
    stopListening?.();
    await release();
  }
}

async function lockRun({ runtime, isLeaving }: Driver, id: string, patienceMs: number): Promise<Release> {
  const locks = await runtime.locks("machine");
  for (const startedAt = performance.now(); ;) {
    const release = await locks.tryAcquire([{ name: `run ${id}`, shared: false }]);
    if (release) return release;
    const waitedMs = performance.now() - startedAt;
    if (waitedMs >= patienceMs || isLeaving()) throw new RunBusyError(`Another process is driving run ${id}.`);
    await sleep(Math.min(shortestLockPollMs + waitedMs / 20, longestLockPollMs));
  }
}

async function takeRun(runtime: Runtime, id: string): Promise<Journal> {
  const idle = idleRuns.get(runtime);
  const run = idle?.get(id);
  if (!run) return runtime.loadRun(id, undefined, true);
  idle?.delete(id);
  await run.refresh();
  return run;
}
