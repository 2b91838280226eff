import { type Action, describeEffect, type Effect, harmOf, worstOf } from "@qualm/core";
import type { Actor } from "./actor.ts";

/** Prices what leaves the machine by what the run has read: a tool alone can't know that. */
export function withLeaks(effects: Effect[], action: Action, { secrets, hasReadSecrets }: Actor): Effect[] {
  const outward = hasReadSecrets ? effects.find(isOutward) : undefined;
  if (!outward) return effects;

  const text = JSON.stringify(action.args);
  if (secrets.some((secret) => spellingsOf(secret).some((spelling) => text.includes(spelling)))) {
    const note = `sends a secret that this run read earlier to ${outward.resource}`;
    const { resource } = outward;
    return [
      ...effects,
      { verb: "send", resource, recovery: "impossible", harm: { exposure: 0.9 }, tags: ["secret"], note },
    ];
  }
  // A secret can also leave in a form that no search would find.
  return effects.map((effect) =>
    effect.verb === "send"
      ? {
          ...effect,
          harm: worstOf([harmOf(effect), { exposure: 0.6 }]),
          note: `${describeEffect(effect)}, after the run has read secrets`,
        }
      : effect,
  );
}

function isOutward({ resource, verb }: Effect): boolean {
  return verb === "send" || /^https?:/.test(resource) || (verb !== "read" && !/^(?:file|sqlite):/.test(resource));
}

function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const base64 = bytes.toString("base64").slice(0, Math.floor(bytes.length / 3) * 4);
  return [JSON.stringify(secret).slice(1, -1), encodeURIComponent(bytes.toString()), base64, bytes.toString("hex")];
}
