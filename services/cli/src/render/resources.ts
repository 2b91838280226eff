import { dirname, relative } from "node:path";
import { isWithin, pathOf } from "@qualm/core";

const mostNamed = 8;

/** From the current folder, if it lies below that. */
export function shortPath(path: string): string {
  try {
    return (isWithin(path, process.cwd()) && relative(process.cwd(), path)) || path;
  } catch {
    // The current folder is gone, and may be the very thing that was restored.
    return path;
  }
}

/** A file by its path, and anything else by its URI. */
export function shortName(resource: string): string {
  const path = pathOf(resource);
  return path === undefined ? resource : shortPath(path);
}

/** "notes, a.txt (12 paths in all)": a folder that is named stands for what is in it. */
export function summaryOf(resources: readonly string[]): string {
  const all = new Set(resources);
  const named = resources.filter((resource) => !all.has(dirname(resource))).slice(0, mostNamed);
  const names = named.map(shortName).join(", ");
  return named.length === resources.length ? names : `${names} (${resources.length} paths in all)`;
}
