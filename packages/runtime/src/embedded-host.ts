import type { Move } from "@qualm/core";
import { activitiesOf } from "./activities/activities.ts";
import { type Driver, RunBusyError, withRun } from "./drive.ts";
import type { Host } from "./host.ts";
import { runLoop } from "./run-loop.ts";
import type { Runtime } from "./runtime.ts";

/** Long enough for a process that is just letting go of the run. */
const lockPatienceMs = 2000;
/** Timers overflow after 24 days, and drift when the machine sleeps. */
const longestNapMs = 60_000;

interface Task {
  done: Promise<void>;
  isWoken: boolean;
  endNap?(): void;
}

/** Drives runs in this process. A run that waits for a person is simply left in the log. */
export class EmbeddedHost implements Host {
  readonly #runtime: Runtime;
  readonly #tasks = new Map<string, Task>();
  #isClosing = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async wake(run: string): Promise<void> {
    this.settle(run).catch((error: Error) => this.#runtime.warn(`Run ${run} stopped: ${error.message}`));
  }

  async settle(run: string): Promise<void> {
    const tied = new Set<Promise<void>>();
    const wake = async (id: string): Promise<void> => {
      const { done } = this.#start(id, wake);
      // Its failure is reported below, which may be later than it happens.
      done.catch(() => {});
      tied.add(done);
    };
    await wake(run);
    for (const done of tied) await done;
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    for (const task of this.#tasks.values()) task.endNap?.();
    await Promise.allSettled([...this.#tasks.values()].map((task) => task.done));
  }

  #start(run: string, wake: Driver["wake"]): Task {
    const running = this.#tasks.get(run);
    if (running) {
      running.isWoken = true;
      running.endNap?.();
      return running;
    }
    const task: Task = { isWoken: true, done: Promise.resolve() };
    this.#tasks.set(run, task);
    task.done = this.#drive(run, task, { runtime: this.#runtime, wake, isLeaving: () => this.#isClosing });
    return task;
  }

  async #drive(run: string, task: Task, driver: Driver): Promise<void> {
    const stopListening = this.#runtime.view.onIntervention(run, () => this.#start(run, driver.wake));
    try {
      while (task.isWoken && !this.#isClosing) {
        task.isWoken = false;
        // The loop stops at every wait, so that the run is not held meanwhile.
        const move: Move = await withRun(driver, run, lockPatienceMs, (drive) =>
          runLoop({ ...activitiesOf(drive), wait: async () => false, mayContinue: () => !this.#isClosing }),
        );
        if (move.do === "wait" && move.until !== undefined && !task.isWoken) await this.#nap(task, move.until);
      }
    } catch (error) {
      if (!(error instanceof RunBusyError)) throw error;
    } finally {
      stopListening();
      this.#tasks.delete(run);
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
