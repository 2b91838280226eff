import { type EventType, nextMove, openSteps, runOfStream } from "@qualm/core";
import { type Host, isDriversOwn, type Runtime, unfinishedStates } from "@qualm/runtime";

/** What people append that gives a run something to do. */
export const wakingTypes: EventType[] = [
  "run.started",
  "approval.answered",
  "run.cancel_requested",
  "run.undo_requested",
  "fleet.resumed",
  "fleet.stopped",
];

const cursorName = "wakes";

/** Wakes every unfinished run, except those that only an answer can take further. */
export async function wakeAll({ log, view }: Runtime, host: Host): Promise<void> {
  await view.catchUp();
  for await (const [run, state] of unfinishedStates(log)) {
    const move = nextMove(state, Date.now());
    const awaitsAnswer =
      move.do === "wait" &&
      move.until === undefined &&
      !state.paused &&
      !view.governance.haltOf([state.agent, ...state.principals]) &&
      openSteps(state).every((step) => step.child === undefined);
    if (!awaitsAnswer) await host.wake(run);
  }
}

/**
 * Whoever logged a run, an answer or an order may have died, or found Temporal down, before passing it on. So the log
 * is an outbox for wake-ups, which any worker may drain, up to the position `through`.
 */
export async function wakeUnheeded(runtime: Runtime, host: Host, through: number): Promise<void> {
  const { log } = runtime;
  const start = (await log.snapshots.load(cursorName))?.position ?? 0;
  let position = start;
  try {
    for await (const event of log.after(start, wakingTypes)) {
      if (event.position > through) break;
      const run = runOfStream(event.stream);
      if (!run) await wakeAll(runtime, host);
      else if (!(event.type === "run.started" && event.data.session)) {
        // A driver can't append without having read all that came before.
        const last = await log.last(event.stream);
        if (last && !isDriversOwn(last.type)) await host.wake(run);
      }
      position = event.position;
    }
  } finally {
    if (position > start) await log.snapshots.save(cursorName, { position, state: null });
  }
}
