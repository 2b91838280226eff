import { setTimeout as sleep } from "node:timers/promises";
import type { Move } from "@qualm/core";
import { type Driver, perform, withRun } from "@qualm/runtime";
import type { Activities } from "@qualm/runtime/run-loop";
import { byActivity, onClockOf } from "./activities.ts";

export interface Offer {
  run: string;
  host: string;
  /** The time by Temporal's clock. */
  now: number;
}

/** Each gives the next move, or null if the rest is for an ordinary activity. */
export type LocalActivities = Record<keyof Activities, (offer: Offer) => Promise<Move | null>>;

/** A local activity holds up its workflow task, which times out after five seconds. */
const longestWaitMs = 1000;
const mostInHand = 100;

/**
 * The four activities as local ones. A worker that holds the workspace needs no round trip through Temporal for work
 * that is soon done. A step that takes longer goes on here, and the ordinary activity waits for the run's lock.
 */
export class HeadStarts {
  readonly activities: LocalActivities = byActivity((name) => (offer) => this.#take(name, offer));
  readonly #driver: Driver;
  readonly #inHand = new Set<Promise<unknown>>();

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  /** Resolves when the steps that outlasted their local activity have finished. */
  async finish(): Promise<void> {
    await Promise.all(this.#inHand);
  }

  async #take(name: keyof Activities, { run, host, now }: Offer): Promise<Move | null> {
    const driver = this.#driver;
    if (host !== driver.runtime.settings.host || this.#inHand.size >= mostInHand || driver.isLeaving()) return null;
    const skewMs = Date.now() - now;
    let isLate = false;
    const isLeaving = (): boolean => isLate || driver.isLeaving();
    const stint = withRun({ ...driver, isLeaving }, run, 0, (drive) => perform(drive, name))
      .then((move) => onClockOf(move, skewMs))
      // The ordinary activity meets the same error, and Temporal shows and retries that one.
      .catch(() => null)
      .finally(() => this.#inHand.delete(stint));
    this.#inHand.add(stint);
    const move = await Promise.race([stint, sleep(longestWaitMs, null, { ref: false })]);
    isLate = true;
    return move;
  }
}
