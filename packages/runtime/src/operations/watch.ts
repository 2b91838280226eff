import { evolve, initialState, openSteps, type RunState, type RunStatus, runStream, statusOf } from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { unknownRun } from "../journal.ts";

export type WatchListener = (run: string, event: LoggedEvent, state: RunState) => void;

/** Follows a run and its children in the log, whoever drives them. It reads without the key, so all is redacted. */
export class RunWatch {
  readonly #log: EventLog;
  readonly #run: string;
  readonly #listener: WatchListener | undefined;
  readonly #children = new Map<string, RunWatch>();
  #state: RunState | undefined;
  #version = 0;

  constructor(log: EventLog, run: string, listener?: WatchListener) {
    this.#log = log;
    this.#run = run;
    this.#listener = listener;
  }

  /** Reads what is new. */
  async catchUp(): Promise<this> {
    for await (const event of this.#log.read(runStream(this.#run), this.#version)) {
      this.#version = event.version;
      if (this.#state) evolve(this.#state, event);
      else if (event.type === "run.started") this.#state = initialState(event);
      // What a child did comes before what its parent made of it.
      const child = "step" in event.data && this.#state?.stepsById.get(`${event.data.step}`)?.child;
      if (child) await this.#childWatch(child).catchUp();
      if (this.#state) this.#listener?.(this.#run, event, this.#state);
    }
    for (const child of this.#openChildren()) await child.catchUp();
    return this;
  }

  get state(): RunState {
    if (!this.#state) throw unknownRun(this.#run);
    return this.#state;
  }

  /** A run that waits for a child is `waiting` only if the child is. */
  get status(): RunStatus {
    const status = this.#state ? statusOf(this.#state, Date.now()) : "running";
    const areChildrenWaiting = this.#openChildren().every((child) => child.status === "waiting");
    return status === "waiting" && !areChildrenWaiting && !this.#state?.paused ? "running" : status;
  }

  /** The run and the unfinished runs below it, by id. */
  get tree(): [string, RunState][] {
    return this.#state ? [[this.#run, this.#state], ...this.#openChildren().flatMap((child) => child.tree)] : [];
  }

  #openChildren(): RunWatch[] {
    const steps = this.#state && !this.#state.end ? openSteps(this.#state) : [];
    return steps.flatMap(({ child }) => (child === undefined ? [] : [this.#childWatch(child)]));
  }

  #childWatch(child: string): RunWatch {
    return this.#children.getOrInsertComputed(child, () => new RunWatch(this.#log, child, this.#listener));
  }
}

/** The status of a run whose state is at hand. The log is read only if it waits for a child. */
export async function statusAmongChildren(log: EventLog, run: string, state: RunState): Promise<RunStatus> {
  const hasOpenChild = openSteps(state).some(({ child }) => child !== undefined);
  return hasOpenChild ? (await new RunWatch(log, run).catchUp()).status : statusOf(state, Date.now());
}
