import { type Effect, hasTag, isChange } from "../effect.ts";
import { overlaps } from "../resource.ts";

function canBeCompensated(effect: Effect): boolean {
  return (
    effect.recovery === "impossible" &&
    effect.verb !== "unknown" &&
    !hasTag(effect, "catastrophic") &&
    !hasTag(effect, "secret")
  );
}

/** An undo answers an effect if it works on the same resource, and deletes only what the step may have made. */
function answers(undo: Effect, effect: Effect): boolean {
  const mayDelete = effect.verb === "create" || effect.verb === "send";
  return isChange(undo) && overlaps(undo.resource, effect.resource) && (undo.verb !== "delete" || mayDelete);
}

/**
 * A step's effects in the light of its declared undo, and what that undo does besides taking them back.
 * `undo: echo done` therefore lowers no price, and an undo can't smuggle in an action of its own.
 */
export function compensate(effects: Effect[], undo: Effect[]): { effects: Effect[]; besides: Effect[] } {
  const open = effects.filter(canBeCompensated);
  const answering = undo.filter((each) => canBeCompensated(each) && open.some((effect) => answers(each, effect)));
  return {
    effects: effects.map((effect) =>
      open.includes(effect) && answering.some((each) => answers(each, effect))
        ? { ...effect, recovery: "compensation" }
        : effect,
    ),
    besides: undo.filter((each) => !answering.includes(each)),
  };
}
