import { FileLocks } from "./file-locks.ts";
import type { Locks } from "./locks.ts";

export async function openLocks(location: { url: string } | { path: string }): Promise<Locks> {
  return "url" in location
    ? (await import("./postgres-locks.ts")).postgresLocks(location.url)
    : new FileLocks(location.path);
}
