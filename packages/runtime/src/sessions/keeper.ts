import { setMaxListeners } from "node:events";
import { nextMove } from "@qualm/core";
import { perform } from "../activities/activities.ts";
import { type Drive, type Driver, withRun } from "../drive.ts";
import type { Journal } from "../journal.ts";
import type { Runtime } from "../runtime.ts";
import { forgetEnded, loadCheckpoint, saveCheckpoint } from "./checkpoint.ts";
import { rest } from "./rest.ts";

/** How long a call waits for another process that holds the session. */
const patienceMs = 600_000;
const eventsPerCheckpoint = 48;

/** One tenure of the session's lock, shared by the calls that overlap. */
interface Hold {
  drive: Promise<Drive>;
  callCount: number;
  letGo(): void;
  /** Everything is committed, and the lock is free. */
  done: Promise<void>;
}

/** Holds a session while this process has calls in hand, and no longer, so that `undo` and others get their turn. */
export class Keeper {
  readonly #runtime: Runtime;
  /** The same, but it loads only the session's open steps, which no one else must be handed. */
  readonly #lean: Runtime;
  readonly #id: string;
  #run: Journal | undefined;
  #checkpointed = 0;
  #hold: Hold | undefined;

  constructor(runtime: Runtime, id: string) {
    this.#runtime = runtime;
    this.#id = id;
    this.#lean = { ...runtime, loadRun: () => this.load() };
  }

  async load(): Promise<Journal> {
    if (this.#run) await this.#run.refresh();
    else {
      const checkpoint = await loadCheckpoint(this.#runtime.log, this.#id);
      this.#checkpointed = checkpoint?.head.version ?? 0;
      this.#run = await this.#runtime.loadRun(this.#id, checkpoint);
    }
    return this.#run;
  }

  /** Resolves once what `work` recorded is durable. An undo that is due comes first. */
  async holding<Result>(work: (drive: Drive) => Promise<Result>): Promise<Result> {
    for (;;) {
      while (this.#hold?.callCount === 0) await this.#hold.done.catch(() => {});
      const isJoining = this.#hold !== undefined;
      this.#hold ??= this.#take();
      const hold = this.#hold;
      hold.callCount++;
      try {
        const drive = await hold.drive;
        if (isJoining) await Promise.all([drive.run.refresh(), this.#runtime.view.catchUp()]);
        if (!isUndoDue(drive.run)) return await work(drive);
      } finally {
        await this.#leave(hold);
      }
      await hold.done;
    }
  }

  async #leave(hold: Hold): Promise<void> {
    if (--hold.callCount > 0) return (await hold.drive).run.commit();
    hold.letGo();
    await hold.done;
  }

  #take(): Hold {
    const { promise: released, resolve: letGo } = Promise.withResolvers<void>();
    const { promise: begun, resolve: begin } = Promise.withResolvers<Drive>();
    const done = this.#keep(begin, released).finally(() => (this.#hold = undefined));
    return { drive: Promise.race([begun, done.then(() => begun)]), callCount: 0, letGo, done };
  }

  async #keep(begin: (drive: Drive) => void, released: Promise<void>): Promise<void> {
    try {
      const run = await withRun(driverOf(this.#lean), this.#id, patienceMs, async (drive) => {
        setMaxListeners(0, drive.interruption.signal);
        begin(drive);
        await released;
        rest(drive.run);
        return drive.run;
      });
      forgetEnded(run.state);
      // Whoever asked for it may have given up waiting for the lock.
      if (isUndoDue(run))
        await withRun(driverOf(this.#runtime), this.#id, patienceMs, (all) => perform(all, "rollback"));
      else if (run.head.version - this.#checkpointed >= eventsPerCheckpoint) {
        this.#checkpointed = run.head.version;
        await saveCheckpoint(this.#runtime.log, run);
      }
    } catch (error) {
      // Its state may hold what the log never will.
      this.#run = undefined;
      throw error;
    }
  }
}

function isUndoDue({ state }: Journal): boolean {
  return nextMove(state, Date.now()).do === "rollback";
}

function driverOf(runtime: Runtime): Driver {
  return { runtime, wake: async () => {}, isLeaving: () => false };
}
