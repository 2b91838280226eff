import { closeSync, fstatSync, mkdirSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { type Lock, type Locks, lockNumber } from "./locks.ts";

/** Making and removing a file for every step would cost more than the step's commit, so brief locks reuse these. */
const lastingFiles = 16_384;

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
export function fileLocks(directory: string): Locks {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  return {
    async tryAcquire(locks) {
      const descriptors: number[] = [];
      const ownFiles: string[] = [];
      const release = (): void => {
        for (const path of ownFiles.splice(0)) rmSync(path, { force: true });
        for (const descriptor of descriptors.splice(0)) closeSync(descriptor);
      };
      try {
        for (const [file, { shared, isBrief }] of byFile(locks)) {
          const path = join(directory, file);
          const descriptor = openSync(path, "a+", 0o600);
          descriptors.push(descriptor);
          // A file that its last holder removed after we opened it no longer stands for the name.
          if (!tryLock(descriptor, { shared }) || fstatSync(descriptor).nlink === 0) {
            release();
            return undefined;
          }
          if (!shared && !isBrief) ownFiles.push(path);
        }
      } catch (error) {
        release();
        throw error;
      }
      return release;
    },
    async close() {},
  };
}
