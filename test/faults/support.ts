import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

/** Far beyond what the slowest machine needs: it tells a hang from a wait, and measures nothing. */
export const hangMs = 180_000;

export async function until(what: string, probe: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + hangMs; !(await probe()); await sleep(20))
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${what}.`);
}

/** Repeats `work` until it succeeds, as a person would while a server is down. */
export async function insist<Result>(work: () => Promise<Result>): Promise<Result> {
  for (const deadline = Date.now() + hangMs; ; await sleep(100)) {
    try {
      return await work();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Each choice follows from the seed and its own name, so none depends on the order in which they are made. */
export class Dice {
  readonly #seed: number;

  constructor(seed: number) {
    this.#seed = seed;
  }

  below(bound: number, name: string): number {
    return createHash("sha256").update(`${this.#seed} ${name}`).digest().readUInt32BE() % bound;
  }

  pick<Item>(items: readonly Item[], name: string): Item {
    return items[this.below(items.length, name)];
  }

  /** Deals from a deck that is shuffled anew each time through, so that even a short series holds every item. */
  deal<Item>(items: readonly Item[], name: string, turn: number): Item {
    const rank = (index: number): number => this.below(2 ** 32, `${name} ${Math.floor(turn / items.length)} ${index}`);
    return items[[...items.keys()].sort((a, b) => rank(a) - rank(b))[turn % items.length]];
  }
}

export function tally(counts: Record<string, number>, name: string): void {
  counts[name] = (counts[name] ?? 0) + 1;
}
