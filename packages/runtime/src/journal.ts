import {
  coalesce,
  evolve,
  InputError,
  initialState,
  type NewEvent,
  type RunState,
  runStream,
  shed,
  type TimedEvent,
  timedNow,
  unshed,
} from "@qualm/core";
import { ConflictError, type EventLog, emptyHead, type Head } from "@qualm/log";
import { passFaultPoints } from "./fault-points.ts";
import { headIfLogged, outlast } from "./outage.ts";

/** Another process has written what only a run's driver may write. This one must let go of the run. */
class FencedError extends Error {
  override readonly name = "FencedError";
}

export type CommitListener = (run: Journal, events: readonly TimedEvent[]) => void;

/** A run's state as of one event. It may leave out steps that have ended, and what later befalls those is passed over. */
export interface Checkpoint {
  state: RunState;
  head: Head;
}

const mostEventsInAppend = 500;
const mostConflicts = 1000;
const lazyCommitMs = 5;
const patienceMs = 30_000;
/** An outcome exists nowhere else, and losing it means asking a person. */
const patienceWithOutcomeMs = 600_000;

/** One run's state and the writing end of its stream. The state runs ahead of the log by what is not yet committed. */
export class Journal {
  readonly id: string;
  readonly state: RunState;
  /** Set while this process holds the run. Its state then sheds the steps that ended long ago. */
  isDriving = false;
  /** Hears of each try that fails while the driver waits for the log to come back. */
  onOutage: ((error: unknown) => void) | undefined;
  /** How many such tries there have been. */
  failedTries = 0;
  readonly #log: EventLog;
  readonly #onCommit: CommitListener;
  readonly #pending: TimedEvent[] = [];
  #head: Head;
  #failure: unknown;
  #wantsNews = false;
  #lazyCommit: NodeJS.Timeout | undefined;

  private constructor(log: EventLog, id: string, { state, head }: Checkpoint, onCommit: CommitListener) {
    this.id = id;
    this.state = state;
    this.#log = log;
    this.#head = head;
    this.#onCommit = onCommit;
  }

  /** Throws `ConflictError` if the run exists. */
  static async create(
    log: EventLog,
    id: string,
    start: NewEvent<"run.started">,
    onCommit: CommitListener,
  ): Promise<Journal> {
    const event = timedNow(start);
    const state = initialState(event);
    const head = await log.append(runStream(id), emptyHead, [event], state.secrets);
    const journal = new Journal(log, id, { state, head }, onCommit);
    onCommit(journal, [event]);
    return journal;
  }

  static async load(
    log: EventLog,
    id: string,
    onCommit: CommitListener,
    from?: Checkpoint,
    isLean = false,
  ): Promise<Journal> {
    let journal = from && new Journal(log, id, from, onCommit);
    for await (const event of log.read(runStream(id), from?.head.version)) {
      const head = { version: event.version, hash: event.hash };
      if (journal) journal.#hear(log.reveal(event), head);
      else if (event.type === "run.started")
        journal = new Journal(log, id, { state: initialState(log.reveal(event)), head }, onCommit);
      if (journal && isLean) journal.#shed();
    }
    if (!journal) throw unknownRun(id);
    return journal;
  }

  /** The last event that is known to be in the log. */
  get head(): Head {
    return this.#head;
  }

  /** Changes the state now. The events are durable only after `commit`. */
  record(...events: NewEvent[]): void {
    for (const event of events) {
      const timed = timedNow(event);
      evolve(this.state, timed);
      this.#pending.push(timed);
    }
    if (this.isDriving) this.#shed();
  }

  /** Reads back from the log the steps that were shed. */
  async recall(): Promise<void> {
    if (this.state.firstWhole === 0) return;
    await this.commit();
    unshed(this.state, (await Journal.load(this.#log, this.id, this.#onCommit)).state);
  }

  // A run that is being taken back needs all of its steps, and a session has a checkpoint instead.
  #shed(): void {
    const { stopping, undoing, end, start } = this.state;
    if (!stopping && !undoing && !end && !start.session) shed(this.state);
  }

  async commit(): Promise<void> {
    clearTimeout(this.#lazyCommit);
    this.#lazyCommit = undefined;
    await this.#exchange();
  }

  /** Commits in a moment, unless the next step's commit comes first and takes these events along. */
  commitSoon(): void {
    // A failure sticks, and surfaces at the next commit.
    this.#lazyCommit ??= setTimeout(() => this.commit().catch(() => {}), lazyCommitMs);
  }

  /** Reads what others have appended. */
  refresh(): Promise<void> {
    this.#wantsNews = true;
    return this.#exchange();
  }

  /** For those who don't drive the run: appends what `decide` makes of the very latest state, or throws what it throws. */
  async intervene(decide: (state: RunState) => NewEvent[]): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const events = decide(this.state).map(timedNow);
      if (events.length === 0) return;
      const isAppended = await this.#tryAppend(events, attempt);
      if (!isAppended) continue;
      for (const event of events) evolve(this.state, event);
      this.#onCommit(this, events);
      return;
    }
  }

  // Reads and writes take turns, so that neither sees the head that the other is about to move.
  readonly #exchange = coalesce(async () => {
    if (this.#failure) throw this.#failure;
    try {
      if (this.#wantsNews) await this.#patiently(() => this.#readNews());
      for (let attempt = 1; this.#pending.length > 0; attempt++) {
        const events = this.#pending.slice(0, mostEventsInAppend);
        if (!(await this.#tryAppend(events, attempt))) continue;
        this.#pending.splice(0, events.length);
        this.#onCommit(this, events);
      }
    } catch (error) {
      // The state may now hold what the log never will.
      this.#failure = error;
      throw error;
    }
  });

  async #tryAppend(events: TimedEvent[], attempt: number): Promise<boolean> {
    passFaultPoints("before", events);
    let tries = 0;
    try {
      this.#head = await this.#patiently(() => {
        tries++;
        return this.#log.append(runStream(this.id), this.#head, events, this.state.secrets);
      });
    } catch (error) {
      if (!(error instanceof ConflictError) || attempt >= mostConflicts) throw error;
      const head =
        tries > 1 && (await this.#patiently(() => headIfLogged(this.#log, runStream(this.id), this.#head, events)));
      if (!head) return this.#patiently(() => this.#readNews()).then(() => false);
      this.#head = head;
    }
    passFaultPoints("after", events);
    return true;
  }

  // A person or a session's agent is waiting for an answer, and would rather hear of the failure.
  #patiently<Result>(work: () => Promise<Result>): Promise<Result> {
    return outlast(work, (waitedMs, error) => {
      if (!this.isDriving || this.state.start.session) return false;
      this.failedTries++;
      this.onOutage?.(error);
      const holdsOutcome = this.#pending.some(({ type }) => type === "step.finished");
      return waitedMs < (holdsOutcome ? patienceWithOutcomeMs : patienceMs);
    });
  }

  async #readNews(): Promise<void> {
    this.#wantsNews = false;
    for await (const event of this.#log.read(runStream(this.id), this.#head.version)) {
      if (this.isDriving && isDriversOwn(event.type))
        throw new FencedError(`Another process has taken over run ${this.id}.`);
      this.#hear(this.#log.reveal(event), { version: event.version, hash: event.hash });
    }
  }

  #hear(event: TimedEvent, head: Head): void {
    const step = this.state.start.session && event.type.startsWith("step.") && "step" in event.data && event.data.step;
    if (typeof step !== "string" || this.state.stepsById.has(step)) evolve(this.state, event);
    this.#head = head;
  }
}

/** Whether only a run's driver may append events of this type. */
export function isDriversOwn(type: TimedEvent["type"]): boolean {
  return /^(?:step\.|plan\.|approval\.requested|run\.ended)/.test(type);
}

export function unknownRun(id: string): InputError {
  return new InputError(`There is no run ${JSON.stringify(id)}. \`qualm runs\` lists them.`);
}
