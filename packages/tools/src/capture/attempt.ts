import { chmodSync, closeSync, existsSync, mkdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { uptime } from "node:os";
import { join } from "node:path";
import { lock } from "./lock.ts";
import { hasCode, native } from "./names.ts";
import { walk } from "./walk.ts";

/** One execution of a command. Its folder holds its layers, and a lock that is free only once it is dead. */
export interface Attempt {
  id: string;
  folder: string;
  /** The locked descriptor, which the watchdog inherits. */
  lock: number;
  /** The file that the watchdog writes when the command's last process is gone. */
  obituary: string;
}

export function attemptsAt(home: string): string {
  return join(home, "attempts");
}

function filesOf(home: string, id: string): { folder: string; lockFile: string; obituary: string } {
  const folder = join(attemptsAt(home), id);
  return { folder, lockFile: join(folder, "lock"), obituary: join(folder, "ended") };
}

function writtenNs(path: string): bigint {
  return statSync(path, { bigint: true }).mtimeNs;
}

export async function attempting<Result>(
  home: string,
  id: string,
  work: (attempt: Attempt) => Promise<Result>,
): Promise<Result> {
  const { folder, lockFile, obituary } = filesOf(home, id);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const descriptor = await lock(lockFile, "sole", 1000);
  if (descriptor === undefined) throw new Error("An earlier attempt at this command is still running");
  try {
    const result = await work({ id, folder, lock: descriptor, obituary });
    // After an error the folder stays, since undo will need it.
    await removeTree(folder);
    return result;
  } finally {
    closeSync(descriptor);
  }
}

export async function isAlive(home: string, id: string, patienceMs: number): Promise<boolean> {
  const { folder, lockFile } = filesOf(home, id);
  if (!existsSync(folder)) return false;
  const descriptor = await lock(lockFile, "sole", patienceMs);
  if (descriptor !== undefined) closeSync(descriptor);
  return descriptor === undefined;
}

/** A time after which a dead attempt has certainly changed nothing, and before which nobody came to clear up. */
export function timeOfDeathNs(home: string, id: string): bigint | undefined {
  const { lockFile, obituary } = filesOf(home, id);
  if (existsSync(obituary)) return writtenNs(obituary);
  const bootNs = BigInt(Math.round(Date.now() - uptime() * 1000)) * 1_000_000n;
  return existsSync(lockFile) && writtenNs(lockFile) < bootNs ? bootNs : undefined;
}

/** Removes a folder of Qualm's own, whatever modes a command or the kernel left in it. */
export async function removeTree(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true });
  } catch (error) {
    if (!hasCode(error, "EACCES")) throw error;
    for (const [path, { type }] of walk(folder)) if (type === "folder") chmodSync(native(path), 0o700);
    await rm(folder, { recursive: true, force: true });
  }
}
