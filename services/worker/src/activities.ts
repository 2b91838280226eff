import { InputError, type Move, nextMove } from "@qualm/core";
import {
  cancelChildren,
  type Driver,
  type Host,
  perform,
  RunBusyError,
  type Runtime,
  requestCancel,
  withRun,
} from "@qualm/runtime";
import { fireSchedule } from "@qualm/runtime/fleet";
import type { Activities } from "@qualm/runtime/run-loop";
import { ApplicationFailure, Context } from "@temporalio/activity";

export type HostActivities = Record<keyof Activities, (run: string) => Promise<Move>>;

export interface SharedActivities {
  cancel(run: string): Promise<void>;
  abandon(run: string): Promise<Move>;
  fire(schedule: string, dueAt: number): Promise<string>;
}

const heartbeatMs = 1000;
/** A step that was begun in a local activity holds the lock until it ends. */
const lockPatienceMs = 3_600_000;

export function byActivity<Value>(make: (name: keyof Activities) => Value): Record<keyof Activities, Value> {
  return { plan: make("plan"), check: make("check"), execute: make("execute"), rollback: make("rollback") };
}

/** Temporal keeps the timers, and its clock may be `skewMs` behind this machine's. */
export function onClockOf(move: Move, skewMs: number): Move {
  return move.do === "wait" && move.until !== undefined ? { do: "wait", until: move.until - skewMs } : move;
}

/** The four activities, for the queue of the workers that hold the workspace. */
export function hostActivities(driver: Driver): HostActivities {
  return byActivity((name) => async (run) => {
    const context = Context.current();
    // Time in the queue only makes a run wake early.
    const skewMs = Date.now() - context.info.currentAttemptScheduledTimestampMs;
    const heartbeat = setInterval(() => context.heartbeat(), heartbeatMs);
    // Once Temporal has given this attempt up, it ends after the step in hand and leaves the rest to the next.
    const isLeaving = (): boolean => driver.isLeaving() || context.cancellationSignal.aborted;
    try {
      const move = await withRun({ ...driver, isLeaving }, run, lockPatienceMs, (drive) => perform(drive, name));
      return onClockOf(move, skewMs);
    } catch (error) {
      if (!(error instanceof RunBusyError)) throw error;
      throw ApplicationFailure.create({ message: error.message, type: error.name, category: "BENIGN" });
    } finally {
      clearInterval(heartbeat);
    }
  });
}

/** What needs only the log, so that any worker can do it. */
export function sharedActivities(runtime: Runtime, temporal: Host): SharedActivities {
  return {
    async cancel(id) {
      await requestCancel(await runtime.loadRun(id), "Temporal");
    },
    async fire(schedule, dueAt) {
      try {
        return (await fireSchedule(runtime, temporal, schedule, dueAt)).outcome;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw ApplicationFailure.nonRetryable(`Schedule ${schedule} did not start: ${error.message}`);
      }
    },
    async abandon(id) {
      const run = await runtime.loadRun(id);
      const { host, workspace, ancestors } = run.state.start;
      const reason = `No worker on ${host} answered. Start one there, and then undo the run.`;
      await run.intervene((state) => {
        if (nextMove(state, Date.now()).do === "done") return [];
        const left = [...state.acted]
          .filter((step) => step.status !== "undone")
          .map(({ spec }) => ({ step: spec.id, resource: workspace, reason }));
        return [{ type: "run.ended", data: { status: "needs_attention", reason, left } }];
      });
      // A child that sleeps must not take up its work again under a parent that has ended.
      for (const child of await cancelChildren(runtime, run)) await temporal.wake(child);
      const parent = ancestors?.at(-1);
      if (parent) await temporal.wake(parent.run);
      return { do: "done" };
    },
  };
}
