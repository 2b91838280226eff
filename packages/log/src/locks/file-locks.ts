import { closeSync, fstatSync, mkdirSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { type Locks, lockNumber } from "./locks.ts";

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
        for (const { name, shared } of locks) {
          const path = join(directory, lockNumber(name).toString(16));
          const descriptor = openSync(path, "a+", 0o600);
          descriptors.push(descriptor);
          // A file that its last holder removed after we opened it no longer stands for the name.
          if (!tryLock(descriptor, { shared }) || fstatSync(descriptor).nlink === 0) {
            release();
            return undefined;
          }
          if (!shared) ownFiles.push(path);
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
