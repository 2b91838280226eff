import { type Move, messageOf } from "@qualm/core";
import pLimit from "p-limit";
import { activitiesOf } from "./activities/activities.ts";
import { type Driver, RunBusyError, withRun } from "./drive.ts";
import type { Host } from "./host.ts";
import { rootOf } from "./ids.ts";
import { isOutage } from "./outage.ts";
import { runLoop } from "./run-loop.ts";
import type { Runtime } from "./runtime.ts";
import { isWorkerUp } from "./worker-presence.ts";

/** Long enough for a process that is just letting go of the run. */
const lockPatienceMs = 2000;
/** Timers overflow after 24 days, and drift when the machine sleeps. */
const longestNapMs = 60_000;
const outageNapMs = 1000;
/** Each run in hand holds its state and some open files. */
const mostRunsInHand = 200;

interface Task {
  done: Promise<void>;
  isWoken: boolean;
  /** Whether it has had the run in hand. */
  hasDriven?: boolean;
  /** Someone waits for it, and would rather hear that another process has had the run all along. */
  isAwaited?: boolean;
  hasMetOutage?: boolean;
  endNap?(): void;
}

/** Drives runs in this process. A run that waits for a person is simply left in the log. */
export class EmbeddedHost implements Host {
  readonly #runtime: Runtime;
  readonly #tasks = new Map<string, Task>();
  readonly #inTurn = pLimit(mostRunsInHand);
  #isClosing = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async wake(run: string): Promise<void> {
    this.#start(run);
  }

  async settle(run: string): Promise<void> {
    const first = this.#start(run);
    first.isAwaited = true;
    for (let tied = [first]; tied.length > 0;) {
      await Promise.all(tied.map((task) => task.done));
      tied = [...this.#tasks].filter(([id]) => rootOf(id) === rootOf(run)).map(([, task]) => task);
    }
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    for (const task of this.#tasks.values()) task.endNap?.();
    await Promise.allSettled([...this.#tasks.values()].map((task) => task.done));
  }

  #start(run: string): Task {
    const running = this.#tasks.get(run);
    if (running) {
      running.isWoken = true;
      running.endNap?.();
      return running;
    }
    const task: Task = { isWoken: true, done: Promise.resolve() };
    this.#tasks.set(run, task);
    task.done = this.#drive(run, task, {
      runtime: this.#runtime,
      wake: (id) => this.wake(id),
      isLeaving: () => this.#isClosing,
    });
    task.done.catch((error: Error) => task.isAwaited || this.#runtime.warn(`Run ${run} stopped: ${error.message}`));
    return task;
  }

  async #drive(run: string, task: Task, driver: Driver): Promise<void> {
    const stopListening = this.#runtime.view.onIntervention(run, () => this.#start(run));
    try {
      while (task.isWoken && !this.#isClosing) {
        task.isWoken = false;
        const move = await this.#inTurn(() => this.#takeTurn(run, task, driver));
        // The process that holds the run may die, or leave it asleep. A worker may simply have got there first.
        if (!move) task.isWoken = task.hasDriven || !task.isAwaited || (await isWorkerUp(this.#runtime));
        else if (move.do === "wait" && move.until !== undefined && !task.isWoken) await this.#nap(task, move.until);
      }
    } finally {
      stopListening();
      this.#tasks.delete(run);
    }
  }

  /** Drives the run up to its next wait, so that it is not held meanwhile. Undefined if another process holds it. */
  async #takeTurn(run: string, task: Task, driver: Driver): Promise<Move | undefined> {
    if (this.#isClosing) return { do: "wait" };
    try {
      return await withRun(driver, run, lockPatienceMs, (drive) => {
        task.hasDriven = true;
        return runLoop({ ...activitiesOf(drive), wait: async () => false, mayContinue: () => !this.#isClosing });
      });
    } catch (error) {
      if (error instanceof RunBusyError) return undefined;
      // A command ends and says why. A worker has no one to resume the run after it.
      if (task.isAwaited || !isOutage(error) || !(await isWorkerUp(this.#runtime))) throw error;
      if (!task.hasMetOutage) this.#runtime.warn(`Run ${run} will be taken up again: ${messageOf(error)}`);
      task.hasMetOutage = true;
      return { do: "wait", until: Date.now() + outageNapMs };
    }
  }

  async #nap(task: Task, until: number): Promise<void> {
    if (this.#isClosing) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      timer = setTimeout(resolve, Math.min(until - Date.now(), longestNapMs));
      task.endNap = resolve;
    });
    clearTimeout(timer);
    task.isWoken = true;
  }
}
