import type { BreakerScope, Footprint, Policy } from "@qualm/core";
import { type Felt, keyOfStep } from "./attempt.ts";
import type { CountedSignal } from "./breaker-reason.ts";
import { type Circuit, circuitsOf } from "./circuit.ts";

/** A claim, which has no outcome yet, or an outcome. */
export type Observation = Footprint & Partial<Pick<Felt, "outcome" | "doubtful" | "late">>;

export type CountedCircuit = Circuit & { signal: CountedSignal };

export interface Hit {
  at: number;
  agent: string;
  /** The same for a step's claim, its retries and its outcome, which count as one. */
  key: string;
  call?: string;
}

/** It takes this many agents to open a breaker that stops others, so a noisy one stops only itself. */
const witnesses: Record<BreakerScope, number> = { agent: 1, resource: 2, tool: 3, fleet: 3 };

function signalsOf({ outcome, doubtful, late, marks }: Observation): CountedSignal[] {
  if (outcome === "exhausted") return ["budget"];
  if (marks.length === 0 || outcome === "denied") return [];
  if (late) return ["errors"];
  const signals: CountedSignal[] = doubtful ? ["doubt"] : [];
  if (outcome !== "rejected") signals.push("burst", "repairs");
  if (outcome === "failed" || outcome === "harmed") signals.push("errors", "loop");
  return signals;
}

/** The circuits that count an observation against their limit. */
export function circuitsHit(seen: Observation, policy: Policy): CountedCircuit[] {
  return signalsOf(seen).flatMap((signal) => {
    const circuits = circuitsOf(signal, seen, policy.resources);
    const isFleetMissing = signal === "budget" && !circuits.some(({ scope }) => scope === "fleet");
    if (isFleetMissing) circuits.push({ scope: "fleet", target: "", signal });
    return circuits.map((circuit) => ({ ...circuit, signal }));
  });
}

/** A circuit's hits within its window, with this observation among them if it counts. */
export function withHit(
  hits: readonly Hit[],
  { scope, signal }: CountedCircuit,
  seen: Observation,
  at: number,
  { limit, withinMs }: { limit: number; withinMs: number },
): Hit[] {
  const call = signal === "loop" ? seen.call : undefined;
  const recent = hits.filter((hit) => hit.at > at - withinMs && hit.call === call);
  const key = signal === "errors" && seen.outcome === "harmed" ? seen.run : keyOfStep(seen);
  // One agent that restarts a service over and over is a cascade by itself.
  const share = signal === "repairs" && scope === "resource" ? limit : Math.ceil(limit / witnesses[scope]);
  const own = recent.filter(({ agent }) => agent === seen.agent);
  if (own.some((hit) => hit.key === key)) return recent;
  const kept = own.length < share ? recent : recent.filter((hit) => hit !== own[0]);
  return [...kept, { at, agent: seen.agent, key, ...(call && { call }) }];
}
