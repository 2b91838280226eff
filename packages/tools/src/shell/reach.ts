import { type Effect, hasTag, isWithin, type Place } from "@qualm/core";
import type { ShellAnalysis } from "@qualm/effects";
import { hasMountsBelow } from "../confinement/obstacles.ts";
import { changedPath } from "../pricing/price.ts";
import { zonesOf } from "../pricing/zones.ts";
import type { ShellArgs } from "./arguments.ts";
import { isConfined, isUnreadable, reachesBeyondFiles } from "./assess.ts";
import { holderOf } from "./roots.ts";

/** How far a command may go, which follows from the effects that were priced. */
export interface Reach {
  isConfined: boolean;
  /** It runs code whose changes can be learnt only by watching. */
  isUnreadable: boolean;
  /** A part of it was not understood at all, and was approved as that. */
  isUnknown: boolean;
  hasHost: boolean;
  hasNetwork: boolean;
  hasSockets: boolean;
  hasProcesses: boolean;
  /** The priced paths that it changes. */
  paths: string[];
  /** Those of them that it removes. */
  deleted: string[];
  /** Those that it removes whole. None of them, and nothing in them, may be a mount point. */
  removed: string[];
  caches: string[];
  /** It can run on layers, which are captured and applied afterwards. */
  canStage: boolean;
  /** On layers it leaves no trace, so it can be thrown away and run again. */
  isRepeatable: boolean;
}

export function reachOf(args: ShellArgs, effects: readonly Effect[], analysis: ShellAnalysis, place: Place): Reach {
  const zones = zonesOf(place);
  const unreadable = effects.some(isUnreadable);
  const beyond = effects.filter(reachesBeyondFiles);
  const isUnknown = beyond.some(({ verb }) => verb === "unknown");
  const paths = effects.flatMap((effect) => changedPath(effect) ?? []);
  const hasHost =
    isUnknown ||
    (beyond.length > 0 && !unreadable) ||
    paths.some((path) => /^\/(dev|proc|sys)\//.test(path) && !zones.isCovered(path));

  // No one can become root from inside a user namespace.
  const isApproved = effects.some(({ recovery }) => recovery === "impossible");
  const escalates = process.getuid?.() !== 0 && /(^|[\s;&|(/])(sudo|doas|pkexec|su)\s/.test(args.command);
  const confined = isConfined(place) && !(escalates && isApproved && !unreadable);

  // A service that the command tells to reload must see the real files, and a declared root is there to be cleaned.
  const isStaged = (path: string): boolean =>
    isWithin(path, place.workspace) || zones.isTemp(path) || (unreadable && !hasMountsBelow(holderOf(path)));
  const canStage = confined && place.policy.files.overlay && beyond.length === 0 && paths.every(isStaged);
  const deletes = effects.filter(({ verb }) => verb === "delete");
  const removed = deletes.flatMap((effect) => (!hasTag(effect, "partial") && changedPath(effect)) || []);
  // Removing the workspace itself is a write to the folder above, which unreadable code must not get.
  const removesWorkspace = !unreadable && removed.includes(place.workspace);
  const hasNetwork = isUnknown || analysis.needsNetwork || args.network === true;
  return {
    isConfined: confined,
    isUnreadable: unreadable,
    isUnknown,
    hasHost,
    hasNetwork: hasNetwork || hasHost,
    hasSockets: hasHost || (unreadable ? beyond.length > 0 : hasNetwork),
    hasProcesses:
      beyond.some(({ verb }) => verb === "control") || isUnknown || (analysis.needsProcesses && !unreadable),
    paths,
    deleted: deletes.flatMap((effect) => changedPath(effect) ?? []),
    removed,
    caches: analysis.caches,
    canStage: canStage && !removesWorkspace && !hasMountsBelow(place.workspace),
    isRepeatable: !(unreadable && args.network),
  };
}
