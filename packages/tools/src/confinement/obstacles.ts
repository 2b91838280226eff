import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin } from "@qualm/core";
import { changedAfter, glance, isLinkable } from "../capture/entry.ts";
import { isRealFolder } from "../capture/names.ts";
import { privilege } from "./available.ts";
import type { Execution } from "./execute.ts";
import type { Difference } from "./layer.ts";

// The ways in which a run on an overlay can differ from a run on the real files.

/** An overlay does not show what is mounted below it. */
export function hasMountsBelow(folder: string): boolean {
  const decode = (_: string, octal: string): string => String.fromCharCode(Number.parseInt(octal, 8));
  return readFileSync("/proc/self/mountinfo", "utf8")
    .split("\n")
    .map((line) => line.split(" ")[4]?.replace(/\\(\d{3})/g, decode) ?? folder)
    .some((mounted) => mounted !== folder && isWithin(mounted, folder));
}

const crossDevice = /cross-device link|EXDEV/i;
const unmappedOwner = /too large for defined data type|EOVERFLOW/i;

function complainedOf(error: RegExp, { stdout, stderr }: Execution): boolean {
  return [stdout, stderr].some((bytes) => error.test(bytes.subarray(-65_536).toString()));
}

/** Each layer is a mount of its own, so a temp file can't be renamed into the workspace. */
export function failedAcrossLayers(execution: Execution): boolean {
  return execution.exitCode !== 0 && complainedOf(crossDevice, execution);
}

/** In a user namespace an overlay can't rename a folder, nor copy a file of another owner or group. */
export function metOverlayLimit(execution: Execution): boolean {
  return privilege() === "user" && [crossDevice, unmappedOwner].some((error) => complainedOf(error, execution));
}

/** An overlay parts a file from its other hard links as soon as it changes. */
export function partsHardLinks(differences: readonly Difference[]): boolean {
  const isLinked = differences.some(({ real }) => isLinkable(real) && real.links > 1);
  return isLinked && differences.some(({ left }) => isLinkable(left?.entry));
}

/** On an overlay a command doesn't meet the locks of processes outside, such as a server's on its SQLite database. */
export function passesLocks(differences: readonly Difference[]): boolean {
  const files = differences.flatMap(({ real }) => (real?.type === "file" ? real.inode.split(":")[1] : []));
  if (files.length === 0) return false;
  const locked = new Set(readFileSync("/proc/locks", "utf8").match(/(?<= \w+:\w+:)\d+/g));
  return files.some((number) => locked.has(number ?? ""));
}

/** Whether someone else has changed one of the same paths since the layer was made. */
export function isOvertaken(differences: readonly Difference[], sinceNs: bigint): boolean {
  return differences.some(({ path, real, left }) => {
    const now = glance(path);
    if (!real) return now !== null && isRealFolder(dirname(path));
    // A folder's time changes with its files, which are judged one by one.
    if (real.type === "folder" && left?.entry.type === "folder") return now?.type !== "folder";
    return changedAfter(now, sinceNs) || now?.inode !== real.inode;
  });
}
