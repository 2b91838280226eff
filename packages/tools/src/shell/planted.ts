import { hasTag, isWithin, type StepContext } from "@qualm/core";
import { runsLater } from "@qualm/effects";
import { type Change, isTouch } from "../capture/capture.ts";
import { changedPath } from "../pricing/price.ts";
import { zonesOf } from "../pricing/zones.ts";
import type { Reach } from "./reach.ts";

/** The reason to fail a step whose unreadable code planted something that would later run unconfined, if it did. */
export function unapprovedHook(changes: readonly Change[], reach: Reach, context: StepContext): string | undefined {
  if (!reach.isUnreadable || !reach.isConfined || reach.isUnknown) return undefined;
  const approved = context.assessment.effects.flatMap(
    (effect) => (hasTag(effect, "runs-later") && changedPath(effect)) || [],
  );
  const planted = changes.find((change) => {
    const { path, after } = change;
    if (!after || after.type === "folder" || isTouch(change) || !runsLater(path)) return false;
    return !zonesOf(context).isTemp(path) && !approved.some((root) => isWithin(path, root));
  });
  return (
    planted &&
    `The command changed ${planted.path}, which would later run outside confinement, so none of its changes were kept. ` +
      "Name the path in `writes` to ask for it."
  );
}
