import { setTimeout as sleep } from "node:timers/promises";
import type { EventLog } from "@qualm/log";

const pollMs = 25;

/** Tells any number of readers that the log has grown, for one query a poll, and none while nobody waits. */
export class News {
  readonly #log: EventLog;
  #poll: Promise<number> | undefined;

  constructor(log: EventLog) {
    this.#log = log;
  }

  /** The log's last position, once that is past `position`, `patienceMs` is up, or the wait is called off. */
  async after(position: number, patienceMs: number, isCalledOff: () => boolean): Promise<number> {
    for (const deadline = Date.now() + patienceMs; ;) {
      this.#poll ??= sleep(pollMs)
        .then(() => this.#log.lastPosition())
        .finally(() => (this.#poll = undefined));
      const last = await this.#poll;
      if (last > position || isCalledOff() || Date.now() >= deadline) return last;
    }
  }
}
