import { peak } from "../cost.ts";
import { type Effect, hasTag, isChange } from "../effect.ts";
import type { StandingGrant } from "./grant.ts";
import { describeEffect, harmOf } from "./price.ts";

const mostNamed = 3;

/** "a, b, c and 4 more", worst first. */
function listEffects(effects: readonly Effect[]): string {
  const worstFirst = effects.toSorted((a, b) => peak(harmOf(b)) - peak(harmOf(a)));
  const clauses = [...new Set(worstFirst.map(describeEffect))];
  const named = clauses.slice(0, mostNamed);
  const rest = clauses.length - mostNamed;
  if (rest > 0) named.push(`has ${rest} more such ${rest === 1 ? "effect" : "effects"}`);
  return named.length === 1 ? `${named[0]}` : `${named.slice(0, -1).join(", ")} and ${named.at(-1)}`;
}

export function explainCost(effects: readonly Effect[]): string {
  const sentence = `It ${listEffects(effects)}.`;
  if (effects.every((effect) => effect.verb === "unknown")) return `${sentence} Qualm can't tell what would be lost.`;
  if (effects.some((effect) => effect.recovery === "impossible")) return `${sentence} That can't be undone.`;
  return `${sentence} Taking it back would not repair all the harm.`;
}

export function explainTagged(effects: readonly Effect[], consequence: string): string {
  return `It ${listEffects(effects)}. ${consequence}`;
}

export function explainQuiet(effects: readonly Effect[]): string {
  const changes = effects.filter(isChange);
  if (changes.length === 0) return "It changes nothing.";
  const protectedOnes = changes.filter((effect) => effect.recovery !== "none-needed");
  if (protectedOnes.length === 0) return `It ${listEffects(changes)}. There is nothing to lose.`;
  const sentence = `It ${listEffects(protectedOnes)}.`;
  if (protectedOnes.some((effect) => effect.recovery === "compensation")) {
    return `${sentence} Its declared undo takes that back.`;
  }
  if (protectedOnes.some((effect) => hasTag(effect, "unconfined"))) {
    return `${sentence} It runs unconfined, and only what it changes in the workspace is captured.`;
  }
  return protectedOnes.some((effect) => hasTag(effect, "unreadable"))
    ? `${sentence} It runs confined, and what it changes is captured.`
    : `${sentence} That is captured first, so it can be undone.`;
}

export function explainGrant({ id, by, reason, expiresAt }: StandingGrant): string {
  return `${by} has allowed it until ${new Date(expiresAt).toISOString()} (${id})${reason ? `: ${reason}` : "."}`;
}
