import { type Effect, hasTag, isWithin, type Place } from "@qualm/core";
import { roomLeft } from "../capture/store.ts";
import type { Skip } from "../capture/walk.ts";
import { changedPath } from "./price.ts";
import { weighUp } from "./survey.ts";
import { zonesOf } from "./zones.ts";

const mostUnpromisedPaths = 20_000;

/** What a step's capture leaves out: Qualm's own files, expendable ones, and those that a person agreed to risk. */
export function skipFor(effects: readonly Effect[], place: Place): Skip {
  const { needsNoCapture } = zonesOf(place);
  const waived = effects.flatMap((effect) => (hasTag(effect, "uncaptured") && changedPath(effect)) || []);
  return (path) => needsNoCapture(path) || waived.some((root) => isWithin(path, root));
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

/** The paths to capture: all that were promised, and approved ones as far as they fit. */
export function scopeOf(effects: readonly Effect[], skip: Skip, place: Place): string[] {
  return effects.flatMap((effect) => {
    const path = changedPath(effect);
    if (path === undefined || skip(path)) return [];
    return effect.recovery !== "impossible" || isWorthCapturing(path, skip, place) ? [path] : [];
  });
}
