import { type BreakerScope, breakerScopes, clip, InputError, type NewEvent } from "@qualm/core";
import type { Scar } from "./scars.ts";

/** The stream for what operators do to the mood. An agent's own events stay in its run's stream. */
export const moodStream = "mood";

const mostReasonCharacters = 500;

function breakerNamed(name: string): { scope: BreakerScope; target: string; agent?: string } {
  if (name === "fleet") return { scope: "fleet", target: "" };
  const scope = breakerScopes.find((each) => each !== "fleet" && name.startsWith(`${each}:`));
  const target = name.slice(name.indexOf(":") + 1);
  if (!scope || !target || (scope === "resource" && !/^[a-z][a-z0-9+.-]*:/.test(target))) {
    throw new InputError(`"${name}" is not a breaker. Expected fleet, agent:NAME, tool:NAME or resource:URI.`);
  }
  return { scope, target, ...(scope === "agent" && { agent: target }) };
}

export function forgiveScar({ id, agent }: Scar, by: string): NewEvent {
  return { type: "scar.forgiven", data: { id, agent, by } };
}

/** Calms an agent, and ends the second-hand fear that it causes. Its scars stay. */
export function resetAffect(agent: string, by: string): NewEvent {
  return { type: "affect.reset", data: { agent, by } };
}

/** Closes a breaker, named `fleet`, `agent:NAME`, `tool:NAME` or `resource:URI`, and clears its counts. */
export function resetBreaker(name: string, by: string): NewEvent {
  return { type: "breaker.reset", data: { ...breakerNamed(name), by } };
}

/** Opens a breaker on an outside alert, until it is reset or `forMs` has passed. */
export function tripBreaker(name: string, reason: string, by: string, forMs?: number): NewEvent<"breaker.tripped"> {
  if (!reason.trim()) throw new InputError("Say why the breaker is tripped: those it stops are shown the reason.");
  const data = { ...breakerNamed(name), reason: clip(reason.trim(), mostReasonCharacters), by };
  return { type: "breaker.tripped", data: forMs === undefined ? data : { ...data, forMs } };
}
