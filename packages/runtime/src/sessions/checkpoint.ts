import { hasEnded, type RunState, type StepState } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import type { Checkpoint, Journal } from "../journal.ts";

// A hook is a new process for every call. It starts from a checkpoint, so that a long session costs it no more.

type StoredState = Omit<RunState, "stepsById" | "acted" | "stamps"> & { stamps: [string, string][] };

function nameOf(session: string): string {
  return `session-1/${session}`;
}

/** Drops the steps that have ended. Only undo needs them, and it reads the whole log. */
export function forgetEnded(state: RunState): void {
  Object.assign(state, holding(state.steps.filter((step) => !hasEnded(step))));
}

function holding(steps: StepState[]): Pick<RunState, "steps" | "stepsById" | "acted" | "firstOpen"> {
  return { steps, stepsById: new Map(steps.map((step) => [step.spec.id, step])), acted: new Set(), firstOpen: 0 };
}

/** All that the journal has recorded must be committed. */
export function saveCheckpoint(log: EventLog, { id, state, head }: Journal): Promise<void> {
  const { stepsById: _byId, acted: _acted, stamps, ...rest } = state;
  const stored: StoredState = { ...rest, stamps: [...stamps] };
  const sealed = log.vault.seal(JSON.stringify({ head, state: stored }));
  return log.snapshots.save(nameOf(id), { position: head.version, state: sealed });
}

export async function loadCheckpoint(log: EventLog, session: string): Promise<Checkpoint | undefined> {
  const snapshot = await log.snapshots.load(nameOf(session));
  if (!snapshot) return undefined;
  const { head, state } = JSON.parse(log.vault.open(`${snapshot.state}`)) as Pick<Checkpoint, "head"> & {
    state: StoredState;
  };
  return { head, state: { ...state, ...holding(state.steps), stamps: new Map(state.stamps) } };
}
