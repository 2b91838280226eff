import { hash } from "node:crypto";
import { type Check, describeAction, type Effect, hasTag, isChange, redactionMark } from "@qualm/core";

/** As much of a checked call as it takes to tell whether another reaches for the same thing. */
export interface Call {
  hash: string;
  tool: string;
  label: string;
  targets: Pick<Effect, "verb" | "resource">[];
}

const mostTargets = 32;
const longestLabel = 120;

export function callOf({ case: { action, effects } }: Check): Call {
  return {
    hash: hash("sha1", JSON.stringify(action)),
    tool: action.tool,
    label: describeAction(action).slice(0, longestLabel),
    targets: targetsOf(effects),
  };
}

/** What a refusal was about: the call's changes and guarded reads, or its reads if it has nothing else. */
export function refusedCallOf(check: Check): Call | undefined {
  // That refusal only tells the model to write the same change in another way.
  if (check.case.forbidden?.includes(redactionMark)) return undefined;
  const { effects } = check.case;
  const pointed = effects.filter(
    (effect) => isChange(effect) || hasTag(effect, "secret") || hasTag(effect, "governance"),
  );
  return { ...callOf(check), targets: targetsOf(pointed.length > 0 ? pointed : effects) };
}

/** Code that can't be read is priced as touching everything, which says nothing of its aim. */
function targetsOf(effects: readonly Effect[]): Call["targets"] {
  return effects
    .filter((effect) => effect.verb !== "unknown" && !hasTag(effect, "unreadable"))
    .slice(0, mostTargets)
    .map(({ verb, resource }) => ({ verb, resource }));
}
