import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin, type Place } from "@qualm/core";
import { isRealFolder, resolveLinks } from "../capture/names.ts";
import { firstMissing, outermost } from "../capture/snapshot.ts";
import { zonesOf } from "../pricing/zones.ts";
import type { Reach } from "./reach.ts";

/** The folders that a confined command can write in. */
export interface Roots {
  /** Any change here is wanted, and captured. */
  own: string[];
  temp: string[];
  /** The folders that hold its priced paths elsewhere. */
  holders: string[];
  caches: string[];
}

/** Making, removing or replacing a name is a write to its folder. */
export function holderOf(path: string): string {
  return dirname(firstMissing(path));
}

/** A folder that a readable command removes can't be a mount point. It is reached through the folder above instead. */
export function isRemoved(folder: string, { isUnreadable, removed }: Reach): boolean {
  return !isUnreadable && removed.some((path) => isWithin(folder, path));
}

export function ownRoots({ isUnreadable }: Reach, place: Place): string[] {
  return outermost([place.workspace, ...(isUnreadable ? zonesOf(place).declared : [])]).filter(isRealFolder);
}

function canBeMade(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    return true;
  } catch {
    // The command will find out for itself that it has no cache.
    return false;
  }
}

export function rootsOf(reach: Reach, place: Place): Roots {
  const { temp, isHidden, isTemp } = zonesOf(place);
  const stays = (folder: string): boolean => !isRemoved(folder, reach);
  const own = ownRoots(reach, place).filter(stays);
  const isElsewhere = (path: string): boolean => !isHidden(path) && !own.some((root) => isWithin(path, root));
  const outside = reach.paths.filter((path) => isElsewhere(path) && !isTemp(path));
  return {
    own,
    temp: temp.filter(isElsewhere).filter(isRealFolder),
    // A temp folder may hide the workspace's neighbours, so an inner holder is no less needed than an outer.
    holders: [...new Set(outside.map(holderOf))].filter(stays).filter(isRealFolder),
    caches: outermost(reach.caches.map(resolveLinks).filter(isElsewhere)).filter(canBeMade),
  };
}
