import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type EventType, runOfStream } from "@qualm/core";
import { type Runtime, RunWatch, rootOf } from "@qualm/runtime";

/** What nearly every run logs last before it stops running. The others are found by looking again. */
const settlingTypes: EventType[] = ["run.ended", "approval.requested", "run.paused"];
const lookAgainMs = 500;
const shortestPollMs = 5;
const longestPollMs = 200;

/** Follows runs that workers drive, with one poll of the log for all of them. */
export class Settling {
  readonly #log: Runtime["log"];
  /** Each event is named after a root run. */
  readonly #news = new EventEmitter().setMaxListeners(0);
  #lastJoinedAt = 0;
  #polling: Promise<void> | undefined;

  constructor(log: Runtime["log"]) {
    this.#log = log;
  }

  /** Resolves when the run has ended or needs a person. */
  async follow(run: string): Promise<void> {
    const watch = new RunWatch(this.#log, run);
    const name = `run:${rootOf(run)}`;
    this.#lastJoinedAt = performance.now();
    for (let isRunning = true; isRunning;) {
      let hear = (): void => {};
      const news = new Promise<void>((resolve) => {
        hear = resolve;
      });
      const timer = setTimeout(hear, lookAgainMs);
      this.#news.on(name, hear);
      this.#polling ??= this.#poll();
      try {
        isRunning = (await watch.catchUp()).status === "running";
        if (isRunning) await news;
      } finally {
        clearTimeout(timer);
        this.#news.off(name, hear);
      }
    }
  }

  async #poll(): Promise<void> {
    try {
      for (let position = await this.#log.lastPosition(); this.#news.eventNames().length > 0;) {
        for await (const event of this.#log.after(position, settlingTypes)) {
          position = event.position;
          this.#news.emit(`run:${rootOf(runOfStream(event.stream) ?? "")}`);
        }
        // The longer the runs have taken, the less a moment more matters.
        const pollMs = Math.max(shortestPollMs, (performance.now() - this.#lastJoinedAt) / 10);
        await sleep(Math.min(pollMs, longestPollMs), undefined, { ref: false });
      }
    } catch {
      // Each follower meets the error itself when it looks again.
    } finally {
      this.#polling = undefined;
    }
  }
}
