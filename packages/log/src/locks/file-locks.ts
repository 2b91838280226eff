import { closeSync, fstatSync, mkdirSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { tryLock, unlock } from "fs-native-extensions";
import { type Lock, type Locks, lockNumber, type Release } from "./locks.ts";

/** Making and removing a file for every step would cost more than the step's commit, so brief locks reuse these. */
const lastingFiles = 16_384;
const mostIdleFiles = 64;

interface Held extends Lock {
  descriptor: number;
  holders: number;
}

function byFile(locks: readonly Lock[]): Map<string, Lock> {
  const files = new Map<string, Lock>();
  for (const lock of locks) {
    const number = lockNumber(lock.name);
    const file = lock.isBrief ? `brief-${number % lastingFiles}` : number.toString(16);
    if (files.get(file)?.shared !== false) files.set(file, lock);
  }
  return files;
}

/** Locks among the processes of one machine: an empty file for each name. They also hold within one process. */
export class FileLocks implements Locks {
  readonly #directory: string;
  /** This process locks a file once, however many of its steps share it. */
  readonly #held = new Map<string, Held>();
  /** Unlocked but still open, as the next step mostly wants the same ones. */
  readonly #idle = new Map<string, number>();

  constructor(directory: string) {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    this.#directory = directory;
  }

  async tryAcquire(locks: readonly Lock[]): Promise<Release | undefined> {
    const taken: string[] = [];
    const release = (): void => {
      for (const file of taken.splice(0)) this.#letGo(file);
    };
    let isWhole = false;
    try {
      isWhole = [...byFile(locks)].every(([file, lock]) => this.#take(file, lock) && taken.push(file));
      return isWhole ? release : undefined;
    } finally {
      if (!isWhole) release();
    }
  }

  async close(): Promise<void> {
    for (const descriptor of this.#idle.values()) closeSync(descriptor);
    this.#idle.clear();
  }

  #take(file: string, { name, shared, isBrief }: Lock): boolean {
    const held = this.#held.get(file);
    if (held) return held.shared && shared && ++held.holders > 0;

    const descriptor = this.#idle.get(file) ?? openSync(join(this.#directory, file), "a+", 0o600);
    this.#idle.delete(file);
    try {
      // A file that its last holder removed after we opened it no longer stands for the name.
      if (!tryLock(descriptor, { shared }) || fstatSync(descriptor).nlink === 0) return false;
      this.#held.set(file, { name, shared, isBrief, descriptor, holders: 1 });
      return true;
    } finally {
      if (!this.#held.has(file)) closeSync(descriptor);
    }
  }

  #letGo(file: string): void {
    const held = this.#held.get(file);
    if (!held || --held.holders > 0) return;
    this.#held.delete(file);
    if (held.isBrief) {
      unlock(held.descriptor);
      this.#keepOpen(file, held.descriptor);
      return;
    }
    if (!held.shared) rmSync(join(this.#directory, file), { force: true });
    closeSync(held.descriptor);
  }

  #keepOpen(file: string, descriptor: number): void {
    const [oldest] = this.#idle.set(file, descriptor);
    if (!oldest || this.#idle.size <= mostIdleFiles) return;
    this.#idle.delete(oldest[0]);
    closeSync(oldest[1]);
  }
}
