import type { Move } from "@qualm/core";
import { type Activities, runLoop } from "@qualm/runtime/run-loop";
import {
  ActivityFailure,
  CancellationScope,
  condition,
  continueAsNew,
  defineSignal,
  patched,
  proxyActivities,
  proxyLocalActivities,
  setHandler,
  TimeoutFailure,
  workflowInfo,
} from "@temporalio/workflow";
import type { HostActivities, SharedActivities } from "./activities.ts";
import type { LocalActivities } from "./head-start.ts";
import { hostQueue, type RunInput, wakeSignalName } from "./names.ts";

const retry = { initialInterval: "200ms", maximumInterval: "5s" } as const;
const anywhere = proxyActivities<SharedActivities>({ startToCloseTimeout: "1m", retry });
const here = proxyLocalActivities<LocalActivities>({ startToCloseTimeout: "1m", retry });
const scheduledTime = { name: "TemporalScheduledStartTime", type: "DATETIME" } as const;

/** One firing of a schedule. Its result says whether a run started. */
export function fire(schedule: string): Promise<string> {
  const { typedSearchAttributes, startTime } = workflowInfo();
  return anywhere.fire(schedule, (typedSearchAttributes.get(scheduledTime) ?? startTime).getTime());
}

/** A run, as a workflow. A signal only wakes it: what it then does is in the log. */
export async function run(input: RunInput): Promise<void> {
  const onHost = proxyActivities<HostActivities>({
    taskQueue: hostQueue(workflowInfo().taskQueue, input.host),
    scheduleToStartTimeout: input.patienceMs,
    // Steps have their own time-outs. The heartbeat is what notices a dead worker.
    startToCloseTimeout: "30d",
    heartbeatTimeout: "5s",
    retry,
  });

  let isWoken = false;
  let activityCount = 0;
  setHandler(defineSignal(wakeSignalName), () => {
    isWoken = true;
  });

  const call = (activity: keyof Activities) => async (): Promise<Move> => {
    isWoken = false;
    activityCount++;
    const move = patched("head-start") && (await here[activity]({ run: input.run, host: input.host, now: Date.now() }));
    if (move) return move;
    try {
      return await onHost[activity](input.run);
    } catch (error) {
      if (!(error instanceof ActivityFailure && error.cause instanceof TimeoutFailure)) throw error;
      return anywhere.abandon(input.run);
    }
  };

  // Cancelling the workflow cancels the run, and the rollback that follows must not be cancelled with it.
  let cancelling: Promise<void> | undefined;
  CancellationScope.current().cancelRequested.catch(() => {
    cancelling = CancellationScope.nonCancellable(async () => {
      await anywhere.cancel(input.run);
      isWoken = true;
    });
  });

  await CancellationScope.nonCancellable(async () => {
    const last = await runLoop(
      {
        plan: call("plan"),
        check: call("check"),
        execute: call("execute"),
        rollback: call("rollback"),
        async wait(until) {
          await (until === undefined
            ? condition(() => isWoken)
            : condition(() => isWoken, Math.max(1, until - Date.now())));
          return true;
        },
        mayContinue: () => activityCount < input.mostActivities && !workflowInfo().continueAsNewSuggested,
      },
      input.first,
    );
    // The next workflow would not know of a cancellation that had not reached the log.
    await cancelling;
    // A signal that came with the last activity may be an undo.
    if (last.do !== "done" || isWoken) await continueAsNew<typeof run>(input);
  });
}
