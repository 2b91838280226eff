import {
  type BreakerScope,
  type BreakerSignal,
  type DeclaredResource,
  type Footprint,
  type Mark,
  overlaps,
} from "@qualm/core";

/** One breaker: a signal, watched in a scope. `target` is empty for the fleet. */
export interface Circuit {
  scope: BreakerScope;
  target: string;
  signal: BreakerSignal;
}

/** As much of an attempt as tells which circuits it passes through. */
export type Passage = Pick<Footprint, "agent" | "tool" | "marks">;

/** "fleet", "agent:janitor", "resource:k8s://prod/web". */
export function breakerName({ scope, target }: Pick<Circuit, "scope" | "target">): string {
  return scope === "fleet" ? scope : `${scope}:${target}`;
}

export function keyOfCircuit(circuit: Circuit): string {
  return `${circuit.signal} ${breakerName(circuit)}`;
}

/** One name for all the resources that `dependsOn` joins, in either direction: the first in alphabetical order. */
function familyOf(resource: string, graph: readonly DeclaredResource[]): string {
  const family = new Set<string>();
  const reached = [resource];
  let groups = graph.filter(({ dependsOn }) => dependsOn.length > 0).map(({ uri, dependsOn }) => [uri, ...dependsOn]);
  for (const member of reached) {
    const joined = groups.filter((group) => group.some((uri) => overlaps(uri, member)));
    groups = groups.filter((group) => !joined.includes(group));
    for (const uri of joined.flat()) {
      if (!family.has(uri)) reached.push(uri);
      family.add(uri);
    }
  }
  return [...family].sort()[0] ?? resource;
}

/** The paths of one web service stand or fall together. */
function serviceOf(resource: string): string {
  return /^https?:\/\/[^/?#]+/.exec(resource)?.[0] ?? resource;
}

/** Over HTTP a restart is a request like any other, and only its path tells. */
const repairingUrl = /^https?:.*\/(?:restart|reboot|failover)\/?$/i;

export function isRepair({ verb, resource, exposed }: Mark): boolean {
  return exposed === true && (verb === "control" || repairingUrl.test(resource));
}

/**
 * The circuits of a counted signal that an attempt passes through: they count it, and stop it when open.
 * Captured work passes through the agent's own circuits only, so no one else's trouble can stop it.
 */
export function circuitsOf(
  signal: BreakerSignal,
  { agent, tool, marks }: Passage,
  graph: readonly DeclaredResource[],
): Circuit[] {
  const risky = marks.filter((mark) => (signal === "repairs" ? isRepair(mark) : mark.exposed));
  const own: Circuit = { scope: "agent", target: agent, signal };
  if (risky.length === 0) return signal === "repairs" || signal === "burst" ? [] : [own];
  const resources = risky
    .filter(({ code }) => code === undefined)
    .map(({ resource }) => (signal === "repairs" ? familyOf(resource, graph) : serviceOf(resource)));
  return [
    own,
    { scope: "tool", target: tool, signal },
    ...[...new Set(resources)].map((target): Circuit => ({ scope: "resource", target, signal })),
    { scope: "fleet", target: "", signal },
  ];
}

/** An outside alert stops every change in its scope, captured or not. */
export function passesThrough(circuit: Circuit, passage: Passage, graph: readonly DeclaredResource[]): boolean {
  const { scope, target, signal } = circuit;
  if (passage.marks.length === 0) return false;
  if (signal !== "alert") {
    return circuitsOf(signal, passage, graph).some((each) => each.scope === scope && each.target === target);
  }
  if (scope === "resource") return passage.marks.some(({ resource }) => overlaps(resource, target));
  return scope === "fleet" || passage[scope] === target;
}
