import { join } from "node:path";
import { type Entry, glance } from "./entry.ts";
import { namesIn } from "./names.ts";

export type Skip = (path: string) => boolean;

/** A glance at `root` and at all below it, parents first. Links are not followed. */
export function* walk(root: string, skip?: Skip): Generator<[string, Entry]> {
  const pending = [root];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const entry = skip?.(path) ? null : glance(path);
    if (!entry) continue;
    yield [path, entry];
    if (entry.type !== "folder") continue;
    for (const name of namesIn(path).reverse()) pending.push(join(path, name));
  }
}
