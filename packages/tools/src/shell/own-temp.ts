import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "@qualm/core";
import type { Change } from "../capture/capture.ts";
import { glance } from "../capture/entry.ts";
import { decodeName, namesIn, native } from "../capture/names.ts";
import { entryHolding, zonesOf } from "../pricing/zones.ts";

// Temp folders are shared with everyone. What steps made there is marked, so that their scripts can clear it up later.
function markOf(inode: string, { home }: Pick<Place, "home">): string {
  return join(home, "temp", hash("sha256", inode));
}

/** The entry of the innermost temp folder that holds the path. */
export function tempEntryOf(path: string, place: Place): string | undefined {
  const zones = zonesOf(place);
  if (!zones.isTemp(path)) return undefined;
  return zones.temp
    .flatMap((folder) => entryHolding(path, folder) ?? [])
    .sort((a, b) => b.length - a.length)
    .at(0);
}

export function isForeign(tempEntry: string, place: Place): boolean {
  const entry = glance(tempEntry);
  return entry !== null && !existsSync(markOf(entry.inode, place));
}

/** Marks those of the new paths that lie directly in a temp folder. */
export function claimTemp(changes: readonly Change[], place: Place): void {
  for (const { path, before } of changes) {
    const entry = !before && tempEntryOf(path, place) === path && glance(path);
    if (!entry) continue;
    mkdirSync(join(place.home, "temp"), { recursive: true, mode: 0o700 });
    writeFileSync(markOf(entry.inode, place), native(path));
  }
}

/** Drops the marks of temp files that are gone. */
export function forgetGoneTemp(home: string): void {
  const folder = join(home, "temp");
  for (const mark of existsSync(folder) ? namesIn(folder).map((name) => join(folder, name)) : []) {
    const entry = glance(decodeName(readFileSync(mark)));
    if (!entry || markOf(entry.inode, { home }) !== mark) rmSync(mark, { force: true });
  }
}
