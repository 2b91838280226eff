import { BoundedMap, type EventData, type Policy } from "@qualm/core";
import { alertReason, countReason, probeReason } from "./breaker-reason.ts";
import { type Circuit, circuitsOf, keyOfCircuit, type Passage, passesThrough } from "./circuit.ts";
import { circuitsHit, type Hit, type Observation, withHit } from "./tally.ts";

/** A breaker that isn't closed. From `until` on it is half-open; without one, it waits for a reset. */
export interface Opening extends Circuit {
  reason: string;
  openedAt: number;
  until?: number;
  failedProbes: number;
  /** Whether the log says so yet. */
  announced: boolean;
}

export interface BreakersSnapshot {
  tallies: [string, Hit[]][];
  openings: [string, Opening][];
  alerts: [string, Opening][];
}

/** What an observation does to the breakers. `undefined` closes one. */
interface Changes {
  tallies: Map<string, Hit[]>;
  openings: Map<string, Opening | undefined>;
}

const mostTallies = 2000;
const mostOpenings = 1000;
const mostDoublings = 4;
/** A breaker that nothing has probed for a day closes by itself. */
const halfOpenForMs = 24 * 3600_000;

export function isOpen({ until }: Opening, now: number): boolean {
  return until === undefined || now < until;
}

function hasLapsed({ until, signal }: Opening, now: number): boolean {
  return until !== undefined && now >= until + (signal === "alert" ? 0 : halfOpenForMs);
}

export class Breakers {
  readonly #tallies: BoundedMap<Hit[]>;
  readonly #openings: BoundedMap<Opening>;
  /** Kept apart, so that no flood of counted openings pushes out an operator's stop. */
  readonly #alerts: BoundedMap<Opening>;

  constructor(snapshot?: BreakersSnapshot) {
    this.#tallies = new BoundedMap(mostTallies, snapshot?.tallies);
    this.#openings = new BoundedMap(mostOpenings, snapshot?.openings);
    this.#alerts = new BoundedMap(mostOpenings, snapshot?.alerts);
  }

  snapshot(): BreakersSnapshot {
    return { tallies: [...this.#tallies], openings: [...this.#openings], alerts: [...this.#alerts] };
  }

  get areAllClosed(): boolean {
    return this.#openings.size + this.#alerts.size === 0;
  }

  /** The open and half-open breakers. */
  all(now: number, policy: Policy): Opening[] {
    const counted = policy.breakers.enabled ? this.#openings.values() : [];
    return [...this.#alerts.values(), ...counted].filter((opening) => !hasLapsed(opening, now));
  }

  inTheWayOf(passage: Passage, now: number, policy: Policy): Opening[] {
    return this.all(now, policy).filter((opening) => passesThrough(opening, passage, policy.resources));
  }

  /** Whether a captured change that succeeds would take a failure off the agent's count. */
  awaitsSuccessOf(agent: string): boolean {
    return (
      this.#tallies.size > 0 && (this.#tallies.has(`errors agent:${agent}`) || this.#tallies.has(`loop agent:${agent}`))
    );
  }

  /** The breakers in its way that would be open after this observation, though the log doesn't say so yet. */
  unannounced(seen: Observation, now: number, policy: Policy): Opening[] {
    const known = this.inTheWayOf(seen, now, policy).map((opening) => [keyOfCircuit(opening), opening] as const);
    const after = new Map([...known, ...this.#changesFrom(seen, now, policy).openings]);
    return [...after.values()].filter((opening): opening is Opening => opening?.announced === false);
  }

  observe(seen: Observation, at: number, policy: Policy): void {
    this.#openings.deleteWhere((opening) => hasLapsed(opening, at));
    this.#alerts.deleteWhere((opening) => hasLapsed(opening, at));
    const { tallies, openings } = this.#changesFrom(seen, at, policy);
    for (const [key, hits] of tallies) {
      if (hits.length > 0) this.#tallies.set(key, hits);
      else this.#tallies.delete(key);
    }
    for (const [key, opening] of openings) {
      if (opening) this.#openings.set(key, opening);
      else this.#openings.delete(key);
    }
  }

  markAnnounced(circuit: Circuit): void {
    const opening = this.#openings.get(keyOfCircuit(circuit));
    if (opening) this.#openings.set(keyOfCircuit(circuit), { ...opening, announced: true });
  }

  trip({ scope, target, reason, by, forMs }: EventData<"breaker.tripped">, at: number): void {
    const circuit: Circuit = { scope, target, signal: "alert" };
    this.#alerts.set(keyOfCircuit(circuit), {
      ...circuit,
      reason: alertReason(circuit, by, reason),
      openedAt: at,
      ...(forMs !== undefined && { until: at + forMs }),
      failedProbes: 0,
      announced: true,
    });
  }

  reset(circuit: Circuit): void {
    for (const map of [this.#tallies, this.#openings, this.#alerts]) map.delete(keyOfCircuit(circuit));
  }

  #changesFrom(seen: Observation, at: number, policy: Policy): Changes {
    const changes: Changes = { tallies: new Map(), openings: new Map() };
    if (!policy.breakers.enabled) return changes;
    this.#settleProbes(changes, seen, at, policy);
    if (seen.outcome === "succeeded" && seen.marks.length > 0) this.#credit(changes, seen, policy);
    for (const circuit of circuitsHit(seen, policy)) {
      const key = keyOfCircuit(circuit);
      const { within: withinMs, [circuit.scope]: limit } = policy.breakers[circuit.signal];
      const opening = changes.openings.get(key) ?? this.#openings.get(key);
      if (limit === false || (opening && isOpen(opening, at))) continue;
      const hits = withHit(this.#tallies.get(key) ?? [], circuit, seen, at, { limit, withinMs });
      changes.tallies.set(key, hits.length < limit ? hits : []);
      if (hits.length < limit) continue;
      changes.openings.set(key, opened(circuit, countReason(circuit, limit, withinMs), 0, at, policy));
    }
    return changes;
  }

  #settleProbes({ openings }: Changes, seen: Observation, at: number, policy: Policy): void {
    const { outcome } = seen;
    if (outcome !== "succeeded" && outcome !== "failed" && outcome !== "harmed") return;
    for (const probed of this.inTheWayOf(seen, at, policy).filter((opening) => !isOpen(opening, at))) {
      const again = opened(probed, probeReason(probed), probed.failedProbes + 1, at, policy);
      openings.set(keyOfCircuit(probed), outcome === "succeeded" ? undefined : again);
    }
  }

  /** A success cancels one failure and ends a loop. Successes thus need logging only while failures are on the count. */
  #credit({ tallies }: Changes, seen: Observation, policy: Policy): void {
    for (const signal of ["errors", "loop"] as const) {
      for (const key of circuitsOf(signal, seen, policy.resources).map(keyOfCircuit)) {
        tallies.set(key, signal === "errors" ? (this.#tallies.get(key) ?? []).slice(0, -1) : []);
      }
    }
  }
}

function opened(
  { scope, target, signal }: Circuit,
  reason: string,
  failedProbes: number,
  at: number,
  policy: Policy,
): Opening {
  const until = at + policy.breakers.coolDown * 2 ** Math.min(failedProbes, mostDoublings);
  return { scope, target, signal, reason, openedAt: at, until, failedProbes, announced: false };
}
