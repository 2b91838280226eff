import { type Effect, hasTag, isWithin, type Place } from "@qualm/core";
import { roomLeft } from "../capture/store.ts";
import type { Skip } from "../capture/walk.ts";
import { changedPath } from "./price.ts";
import { weighUp } from "./survey.ts";
import { zonesOf } from "./zones.ts";

const mostUnpromisedPaths = 20_000;

/** What a step's capture leaves out: Qualm's own files, expendable ones, and approved ones that don't fit. */
export function skipFor(effects: readonly Effect[], place: Place): Skip {
  const { needsNoCapture, isCovered } = zonesOf(place);
  const waived = effects.flatMap((effect) => {
    const path = changedPath(effect);
    if (path === undefined || effect.recovery !== "impossible") return [];
    return hasTag(effect, "uncaptured") || !isWorthCapturing(path, needsNoCapture, place) ? [path] : [];
  });
  // Giving up on a large folder outside, such as the workspace's parent, doesn't give up on the workspace.
  const isWaived = (path: string): boolean =>
    waived.some((root) => isWithin(path, root) && isCovered(root) === isCovered(path));
  return (path) => needsNoCapture(path) || isWaived(path);
}

/** Whether to capture a path although no one was promised that. */
export function isWorthCapturing(path: string, skip: Skip, place: Place): boolean {
  if (path === "/" || /^\/(dev|proc|sys)(\/|$)/.test(path)) return false;
  try {
    const { bytes, isPartial } = weighUp(path, skip, mostUnpromisedPaths);
    return !isPartial && bytes <= roomLeft(place) / 2;
  } catch {
    return false;
  }
}

/** The priced paths to capture. */
export function scopeOf(effects: readonly Effect[], skip: Skip): string[] {
  return effects.flatMap((effect) => changedPath(effect) ?? []).filter((path) => !skip(path));
}
