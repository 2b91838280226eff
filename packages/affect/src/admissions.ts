import { BoundedMap, type Footprint, formatDuration, type Mark, type Policy } from "@qualm/core";
import { type Felt, keyOfStep } from "./attempt.ts";
import { type Breakers, isOpen } from "./breakers.ts";
import { isRepair, passesThrough } from "./circuit.ts";
import { areAlike, covers } from "./similarity.ts";

/** A step that was let through and hasn't reported back, or, as a proof, one that went well at `at`. */
type Slot = Pick<Footprint, "agent" | "tool" | "marks"> & { at: number };

export interface Wait {
  kind: "wait";
  until: number;
  reason: string;
}

/** `slot` means that it may run, but only once the log's order has confirmed that. */
export type Need = { kind: "go" } | { kind: "slot" } | Wait;

export interface AdmissionsSnapshot {
  slots: [string, Slot][];
  proofs: [string, Slot][];
  paces: [string, number][];
}

const mostSlots = 2000;
const mostProofs = 256;
const mostAgents = 10_000;
const pollMs = { least: 500, most: 15_000 };

/** The changes that others should watch someone else try first. */
function riskyMarks({ marks, verified }: Footprint): Mark[] {
  // A verify that is a script adds unreadable code to every step, which would make each spelling a new act.
  const readable = marks.filter(({ code, exposed }) => code === undefined || exposed);
  return (readable.length > 0 ? readable : marks).filter(
    ({ exposed, verb, regenerable }) => exposed || (verified && verb !== "create" && !regenerable),
  );
}

/** Looks again after as long as the slot has been held, so that a slow step isn't polled hard. */
function waitOn({ at }: Slot, now: number, reason: string): Wait {
  return { kind: "wait", until: now + Math.min(pollMs.most, Math.max(pollMs.least, now - at)), reason };
}

/** Who may act now: going first, probes of half-open breakers, and the rate limit. */
export class Admissions {
  readonly #breakers: Breakers;
  readonly #slots: BoundedMap<Slot>;
  readonly #proofs: BoundedMap<Slot>;
  /** For each agent, when its bucket of changes will be full again. */
  readonly #paces: BoundedMap<number>;

  constructor(breakers: Breakers, snapshot?: AdmissionsSnapshot) {
    this.#breakers = breakers;
    this.#slots = new BoundedMap(mostSlots, snapshot?.slots);
    this.#proofs = new BoundedMap(mostProofs, snapshot?.proofs);
    this.#paces = new BoundedMap(mostAgents, snapshot?.paces);
  }

  snapshot(): AdmissionsSnapshot {
    return { slots: [...this.#slots], proofs: [...this.#proofs], paces: [...this.#paces] };
  }

  holdsSlot(step: { run: string; step: string }, now: number, policy: Policy): boolean {
    const slot = this.#slots.size > 0 ? this.#slots.get(keyOfStep(step)) : undefined;
    return slot !== undefined && isLive(slot, now, policy);
  }

  need(footprint: Footprint, now: number, policy: Policy): Need {
    if (this.holdsSlot(footprint, now, policy)) return { kind: "go" };
    const needs = [
      this.#probing(footprint, now, policy),
      this.#goingFirst(footprint, now, policy),
      this.#pacing(footprint, now, policy),
    ];
    return needs.find(({ kind }) => kind === "wait") ?? needs.find(({ kind }) => kind === "slot") ?? { kind: "go" };
  }

  /** Grants a claim unless, at its place in the log, the step would have had to wait. */
  claim(footprint: Footprint, at: number, policy: Policy): void {
    this.#slots.deleteWhere((slot) => !isLive(slot, at, policy));
    if (this.holdsSlot(footprint, at, policy) || this.need(footprint, at, policy).kind === "wait") return;
    const { agent, tool, marks } = footprint;
    this.#slots.set(keyOfStep(footprint), { agent, tool, marks, at });
    this.#spend(footprint, at, policy);
    this.#breakers.observe(footprint, at, policy);
  }

  settle(felt: Felt, at: number, policy: Policy): void {
    const { agent, tool, outcome } = felt;
    const wasClaimed = this.#slots.delete(keyOfStep(felt));
    if (!wasClaimed && (outcome === "succeeded" || outcome === "failed")) this.#spend(felt, at, policy);
    if (outcome === "harmed") this.#proofs.deleteWhere((proof) => areAlike(proof.marks, felt.marks));
    const marks = riskyMarks(felt);
    if (outcome !== "succeeded" || marks.length === 0) return;
    if (!this.#isProven(marks, agent, at, policy)) this.#proofs.set(keyOfStep(felt), { agent, tool, marks, at });
  }

  /** An agent doesn't wait out the soak of its own proof. */
  #isProven(marks: Mark[], agent: string, now: number, { affect: { goingFirst } }: Policy): boolean {
    return [...this.#proofs.values()].some(
      (proof) =>
        now < proof.at + goingFirst.provenFor &&
        (now >= proof.at + goingFirst.soak || proof.agent === agent) &&
        covers(proof.marks, marks),
    );
  }

  #othersAtWork(agent: string, now: number, policy: Policy): Slot[] {
    return [...this.#slots.values()].filter((slot) => slot.agent !== agent && isLive(slot, now, policy));
  }

  #probing(footprint: Footprint, now: number, policy: Policy): Need {
    const openings = this.#breakers.inTheWayOf(footprint, now, policy);
    // The gate puts this step to a person when it looks again.
    const open = openings.find((opening) => isOpen(opening, now));
    if (open) return { kind: "wait", until: now + pollMs.least, reason: open.reason };
    // Repairs are counted as they start, or a storm of them would be over before the first had reported.
    if (openings.length === 0)
      return { kind: policy.breakers.enabled && footprint.marks.some(isRepair) ? "slot" : "go" };
    const probe = this.#othersAtWork(footprint.agent, now, policy).find((slot) =>
      openings.some((opening) => passesThrough(opening, slot, policy.resources)),
    );
    return probe ? waitOn(probe, now, `A breaker is half-open, and ${probe.agent} is probing it.`) : { kind: "slot" };
  }

  #goingFirst(footprint: Footprint, now: number, policy: Policy): Need {
    const { agents, soak } = policy.affect.goingFirst;
    const marks = riskyMarks(footprint);
    if (!policy.affect.enabled || marks.length === 0) return { kind: "go" };
    if (this.#isProven(marks, footprint.agent, now, policy)) return { kind: "go" };

    const soaking = [...this.#proofs.values()].filter(({ at }) => now < at + soak);
    const live = [...this.#slots.values()].filter((slot) => isLive(slot, now, policy));
    const ahead = [...soaking, ...live].filter((slot) => areAlike(slot.marks, marks));
    const names = new Set(ahead.map(({ agent }) => agent));
    const [first] = ahead;
    if (!first || names.size < agents || names.has(footprint.agent)) return { kind: "slot" };
    const reason = `This is new to the fleet, so it waits to see how it goes for ${[...names].join(" and ")}.`;
    return soaking.includes(first) ? { kind: "wait", until: first.at + soak, reason } : waitOn(first, now, reason);
  }

  #pacing({ agent, marks }: Footprint, now: number, { breakers }: Policy): Need {
    if (!breakers.enabled || !marks.some(({ exposed }) => exposed)) return { kind: "go" };
    const { changes, per } = breakers.rate;
    const fullAt = this.#paces.get(agent) ?? now;
    const until = Math.floor(fullAt - per + per / changes);
    if (until > now) {
      const reason = `${agent} may make ${changes} changes that no capture covers in ${formatDuration(per)}.`;
      return { kind: "wait", until, reason };
    }
    // Near the limit, concurrent runs must not all take the last change.
    return { kind: fullAt - now >= per / 2 ? "slot" : "go" };
  }

  #spend({ agent, marks }: Footprint, at: number, { breakers: { rate } }: Policy): void {
    if (!marks.some(({ exposed }) => exposed)) return;
    const fullAt = Math.max(at, this.#paces.get(agent) ?? at) + rate.per / rate.changes;
    // Steps that a person approved don't wait, and must not run up a debt.
    this.#paces.set(agent, Math.min(fullAt, at + rate.per));
  }
}

function isLive({ at }: Slot, now: number, { affect }: Policy): boolean {
  return now < at + affect.goingFirst.slotsExpireAfter;
}
