import { hash } from "node:crypto";
import { BoundedMap } from "@qualm/core";

export interface Lock {
  name: string;
  /** Shared locks on a name exclude only exclusive ones. */
  shared: boolean;
  /** It is held for moments and often, so it may stand for other such names too, whose holders then wait. */
  isBrief?: boolean;
}

export type Release = () => void | Promise<void>;

/** Locks that end with their holder's process, at once and never sooner: a frozen holder keeps them. */
export interface Locks {
  /** Takes all of the locks or none, without waiting. */
  tryAcquire(locks: readonly Lock[]): Promise<Release | undefined>;
  close(): Promise<void>;
}

/** Every step locks the same few ancestors of its workspace. */
const numbers = new BoundedMap<number>(1024);

/** 48 bits, as a Postgres lock key must be a number. A collision only makes someone wait. */
export function lockNumber(name: string): number {
  return numbers.getOrInsertComputed(name, () => Number.parseInt(hash("sha1", name).slice(0, 12), 16));
}
