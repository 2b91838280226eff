import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { chmod, copyFile, open } from "node:fs/promises";
import pLimit from "p-limit";

/** Syncs that overlap share a commit of the file system's journal. */
const mostCopiesAtOnce = 32;

/** Copies a file durably, and returns the SHA-256 of the copy. */
export async function copyDurably(from: string, to: string, mode: number): Promise<string> {
  await copyFile(from, to);
  await chmod(to, mode);
  await sync(to);
  return digestOf(to);
}

export async function digestOf(path: string): Promise<string> {
  const hasher = createHash("sha256");
  for await (const chunk of createReadStream(path)) hasher.update(chunk);
  return hasher.digest("hex");
}

export async function sync(path: string): Promise<void> {
  const file = await open(path, "r");
  await file.sync().finally(() => file.close());
}

/** Fails only once nothing is under way any more, so that the caller can clear up. */
export async function forEachFile<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const limit = pLimit(mostCopiesAtOnce);
  const results = await Promise.allSettled(items.map((item) => limit(work, item)));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}
