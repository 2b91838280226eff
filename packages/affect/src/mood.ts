import {
  affectEvents,
  breakerSignals,
  fileResource,
  isChange,
  isWithin,
  type Json,
  type NewEvent,
  type Policy,
  peak,
  type Readings,
  type TimedEvent,
} from "@qualm/core";
import { Admissions, type AdmissionsSnapshot, type Wait } from "./admissions.ts";
import type { Attempt, Experience, Felt } from "./attempt.ts";
import { Breakers, type BreakersSnapshot, isOpen, type Opening } from "./breakers.ts";
import { breakerName, type Circuit } from "./circuit.ts";
import { Emotions, type EmotionsSnapshot } from "./emotions.ts";
import type { Feelings } from "./feelings.ts";
import { footprintOf, isExposed, isSandboxed, marksOf } from "./marks.ts";
import { type Scar, scarFrom } from "./scars.ts";
import { stimulusOf } from "./stimulus.ts";

export const moodEventTypes = Object.keys(affectEvents) as (keyof typeof affectEvents)[];

export type Admission = { kind: "go" } | { kind: "claim"; event: NewEvent } | Wait;

export interface BreakerStatus extends Circuit, Pick<Opening, "reason" | "openedAt" | "until"> {
  breaker: string;
  state: "open" | "half-open";
}

interface Snapshot {
  emotions?: EmotionsSnapshot;
  breakers?: BreakersSnapshot;
  admissions?: AdmissionsSnapshot;
}

const mostStories = 5;

/** The fleet's affect and breakers: a fold over the log, the same in every process. Only events change it. */
export class Mood {
  readonly #emotions: Emotions;
  readonly #breakers: Breakers;
  readonly #admissions: Admissions;

  constructor(snapshot?: Json) {
    const { emotions, breakers, admissions } = (snapshot ?? {}) as Snapshot;
    this.#emotions = new Emotions(emotions);
    this.#breakers = new Breakers(breakers);
    this.#admissions = new Admissions(this.#breakers, admissions);
  }

  /** Shares its values with the fold, which replaces them and never changes one in place. */
  snapshot(): Json {
    const snapshot: Snapshot = {
      emotions: this.#emotions.snapshot(),
      breakers: this.#breakers.snapshot(),
      admissions: this.#admissions.snapshot(),
    };
    return snapshot as Json;
  }

  apply(event: TimedEvent, policy: Policy): void {
    const { type, data, at } = event;
    this.applyToEmotions(event, policy);
    if (type === "affect.felt") {
      this.#breakers.observe(data, at, policy);
      this.#admissions.settle(data, at, policy);
    } else if (type === "affect.claimed") this.#admissions.claim(data, at, policy);
    else if (type === "breaker.opened") this.#breakers.markAnnounced(data);
    else if (type === "breaker.tripped") this.#breakers.trip(data, at);
    else if (type === "breaker.reset") for (const signal of breakerSignals) this.#breakers.reset({ ...data, signal });
  }

  /** The part of `apply` that affect readings depend on. By itself it leaves every breaker closed. */
  applyToEmotions({ type, data, at }: TimedEvent, { affect }: Policy): void {
    if (type === "affect.felt") this.#emotions.feel(data, at, affect);
    else if (type === "affect.reset") this.#emotions.reset(data.agent);
    else if (type === "scar.formed") this.#emotions.scar(data, at, affect);
    else if (type === "scar.forgiven") this.#emotions.forgive(data.id);
  }

  /** What the gate should know. Whatever is neutral is left out. */
  read(attempt: Attempt, now: number, policy: Policy): Pick<Readings, "affect" | "breakers"> {
    const isFelt = this.#emotions.mayConcern(attempt.agent, now, policy.affect) && !isSandboxed(attempt);
    if ((!isFelt && this.#breakers.areAllClosed) || !attempt.effects.some(isChange)) return {};
    const marks = marksOf(attempt);
    const affect = isFelt ? this.#emotions.read(attempt, marks, now, policy.affect) : undefined;
    // The step whose claim filled a breaker's count is the last one through.
    const isAdmitted = this.#admissions.holdsSlot(attempt, now, policy);
    const breakers = this.#breakers
      .inTheWayOf({ agent: attempt.agent, tool: attempt.action.tool, marks }, now, policy)
      .filter((opening) => isOpen(opening, now) && (!isAdmitted || opening.signal === "alert"))
      .map((opening) => ({ breaker: breakerName(opening), reason: opening.reason }));
    return { ...(affect && { affect }), ...(breakers.length > 0 && { breakers }) };
  }

  /** Whether a change may run unattended now. After a `claim` is logged, ask again: the log's order has decided. */
  admit(attempt: Attempt, now: number, policy: Policy): Admission {
    const isRoutine = this.#breakers.areAllClosed && !attempt.verified && !attempt.effects.some(isExposed);
    if (isRoutine || isSandboxed(attempt)) return { kind: "go" };
    const data = footprintOf(attempt);
    const need = this.#admissions.need(data, now, policy);
    return need.kind === "slot" ? { kind: "claim", event: { type: "affect.claimed", data } } : need;
  }

  /** The events to log with an outcome. Routine work that goes well has none. */
  react(experience: Experience, now: number, policy: Policy): NewEvent[] {
    const { agent, outcome, approved, confidence = 1, temperament } = experience;
    if (isSandboxed(experience) && outcome !== "exhausted") {
      const isTroubled = this.#emotions.isTroubled(agent, now, policy.affect);
      return isTroubled ? [{ type: "affect.reset", data: { agent, by: "sandbox" } }] : [];
    }
    const doubtful = confidence < policy.gate.confidenceFloor;
    if (outcome === "succeeded" && !doubtful && !this.#isNews(experience, now, policy)) return [];

    const felt: Felt = {
      ...footprintOf(experience),
      outcome,
      approved,
      stimulus: stimulusOf(experience),
      ...(doubtful && { doubtful }),
      ...(outcome === "harmed" && experience.by !== undefined && { late: true }),
      ...(temperament && { temperament }),
    };
    const events: NewEvent[] = [{ type: "affect.felt", data: felt }];
    const scar = policy.affect.enabled && scarFrom(experience, felt.marks, felt.stimulus, now);
    if (scar) events.push({ type: "scar.formed", data: scar });
    for (const { scope, target, signal, reason } of this.#breakers.unannounced(felt, now, policy)) {
      events.push({ type: "breaker.opened", data: { scope, target, signal, reason, agent } });
    }
    return events;
  }

  feelingsOf(agent: string, now: number, policy: Policy): Feelings {
    return this.#emotions.feelingsOf(agent, now, policy.affect);
  }

  /** Strongest first. */
  scars(now: number, policy: Policy): Scar[] {
    return this.#emotions.scars(now, policy.affect);
  }

  /** For a planner's prompt: the agent's own scars and those of its workspace come first. */
  storiesFor(agent: string, workspace: string, now: number, policy: Policy): string[] {
    if (!policy.affect.enabled) return [];
    const root = fileResource(workspace);
    const isNear = (scar: Scar): boolean =>
      scar.agent === agent || scar.marks.some(({ resource }) => isWithin(resource, root));
    const nearFirst = this.scars(now, policy).sort((a, b) => Number(isNear(b)) - Number(isNear(a)));
    return [...new Set(nearFirst.map(({ story }) => story))].slice(0, mostStories);
  }

  /** Those that aren't closed. */
  breakers(now: number, policy: Policy): BreakerStatus[] {
    return this.#breakers.all(now, policy).map((opening) => {
      const { scope, target, signal, reason, openedAt, until } = opening;
      const state = isOpen(opening, now) ? "open" : "half-open";
      return { breaker: breakerName(opening), state, scope, target, signal, reason, openedAt, until };
    });
  }

  /** The calmest of the candidates, if the agent is frustrated enough to hand over and one of them is calm enough. */
  calmerPeer(agent: string, candidates: string[], now: number, policy: Policy): string | undefined {
    const { handOverAt } = policy.affect;
    if (this.feelingsOf(agent, now, policy).frustration < handOverAt) return undefined;
    const stopped = this.breakers(now, policy).filter(({ scope, state }) => scope === "agent" && state === "open");
    return candidates
      .filter((peer) => !stopped.some(({ target }) => target === peer))
      .map((peer) => ({ peer, ...this.feelingsOf(peer, now, policy) }))
      .filter(({ frustration }) => frustration < handOverAt / 2)
      .sort((a, b) => a.frustration + peak(a.fear) - (b.frustration + peak(b.fear)))[0]?.peer;
  }

  /** Whether a success would change the fold. */
  #isNews(experience: Experience, now: number, policy: Policy): boolean {
    const { agent, action, effects, approved } = experience;
    if (this.#emotions.isTroubled(agent, now, policy.affect)) return true;
    if (!effects.some(isChange)) return false;
    if (effects.some(isExposed) || this.#breakers.awaitsSuccessOf(agent)) return true;
    if (this.#admissions.holdsSlot(experience, now, policy)) return true;
    if (!approved) return false;
    const marks = marksOf(experience);
    const inTheWay = this.#breakers.inTheWayOf({ agent, tool: action.tool, marks }, now, policy);
    return inTheWay.some((opening) => !isOpen(opening, now)) || this.#emotions.wouldOverrule(marks);
  }
}
