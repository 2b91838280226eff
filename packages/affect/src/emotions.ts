import {
  type AffectReading,
  type AffectSettings,
  BoundedMap,
  costFrom,
  type EventData,
  type Mark,
  peak,
} from "@qualm/core";
import type { Attempt, Felt } from "./attempt.ts";
import { faint, shareLeft } from "./decay.ts";
import { type Shock, secondHandFear } from "./empathy.ts";
import { addFairly } from "./fair-share.ts";
import { type Feelings, feel, feelingsAt, isCalm, type Temper } from "./feelings.ts";
import { MarkedList } from "./marked-list.ts";
import { afterApproval, type Scar, type StoredScar, scarsTouched, strengthOf, weakest } from "./scars.ts";

export interface EmotionsSnapshot {
  tempers: [string, Temper][];
  shocks: Shock[];
  scars: StoredScar[];
}

const mostAgents = 10_000;
const mostShocks = 200;
const mostScars = 1000;

/** What the agents feel, and what the fleet remembers. */
export class Emotions {
  readonly #tempers: BoundedMap<Temper>;
  readonly #shocks: MarkedList<Shock>;
  readonly #scars: MarkedList<StoredScar>;

  constructor(snapshot?: EmotionsSnapshot) {
    this.#tempers = new BoundedMap(mostAgents, snapshot?.tempers);
    this.#shocks = new MarkedList(snapshot?.shocks);
    this.#scars = new MarkedList(snapshot?.scars);
  }

  snapshot(): EmotionsSnapshot {
    return { tempers: [...this.#tempers], shocks: this.#shocks.all, scars: this.#scars.all };
  }

  feelingsOf(agent: string, now: number, settings: AffectSettings): Feelings {
    return feelingsAt(settings.enabled ? this.#tempers.get(agent) : undefined, now, settings);
  }

  isTroubled(agent: string, now: number, settings: AffectSettings): boolean {
    return this.#tempers.has(agent) && !isCalm(this.feelingsOf(agent, now, settings));
  }

  /** False means that `read` would find nothing, whatever the changes. */
  mayConcern(agent: string, now: number, settings: AffectSettings): boolean {
    return (
      settings.enabled &&
      (this.#scars.all.length + this.#shocks.all.length > 0 || this.isTroubled(agent, now, settings))
    );
  }

  /** Whether a person's yes to these changes takes back an earlier no, or narrows it. */
  wouldOverrule(marks: Mark[]): boolean {
    return this.#scars.near(marks).some((scar) => afterApproval(scar, marks) !== scar);
  }

  read(
    { agent, temperament }: Attempt,
    marks: Mark[],
    now: number,
    settings: AffectSettings,
  ): AffectReading | undefined {
    const own = this.feelingsOf(agent, now, settings).fear;
    const listener = { agent, marks, empathy: temperament?.empathy ?? 1 };
    const heard = secondHandFear(this.#shocks.near(marks), listener, now, settings);
    const fear = costFrom((dimension) => Math.min(settings.cap, (own[dimension] ?? 0) + (heard[dimension] ?? 0)));
    const scars = scarsTouched(this.#scars.near(marks), marks, now, settings);
    return scars.length > 0 || peak(fear) > 0 ? { fear, scars } : undefined;
  }

  scars(now: number, settings: AffectSettings): Scar[] {
    return this.#scars.all
      .map((scar) => ({ ...scar, strength: strengthOf(scar, now, settings) }))
      .filter(({ strength }) => strength >= weakest)
      .sort((a, b) => b.strength - a.strength || b.at - a.at);
  }

  feel(felt: Felt, at: number, settings: AffectSettings): void {
    const { agent, run, marks, stimulus, outcome } = felt;
    this.#tempers.set(agent, feel(this.#tempers.get(agent), felt, at, settings));
    this.#shocks.replace(this.#shocks.all.filter((shock) => shareLeft(shock.at, at, settings.halfLife) >= faint));
    if (outcome === "succeeded") {
      if (felt.approved && this.wouldOverrule(marks)) this.#revise((scar) => afterApproval(scar, marks));
    } else if (marks.length > 0 && peak(stimulus) > 0) {
      this.#shocks.replace(
        addFairly(this.#shocks.all, { agent, run, marks, stimulus, at }, mostShocks, (shock) => shock.at),
      );
    }
  }

  scar(formed: EventData<"scar.formed">, at: number, settings: AffectSettings): void {
    const regret = formed.cause === "harmed" ? this.feelingsOf(formed.agent, at, settings).regret : 0;
    const strength = (scar: StoredScar): number => strengthOf(scar, at, settings);
    const others = this.#scars.all.filter((scar) => scar.id !== formed.id && strength(scar) >= weakest);
    // A rejection gives way before any harm does.
    const worth = (scar: StoredScar): number => strength(scar) + (scar.cause === "harmed" ? 1 : 0);
    this.#scars.replace(addFairly(others, { ...formed, at, regret }, mostScars, worth));
  }

  forgive(id: string): void {
    this.#revise((scar) => (scar.id === id ? undefined : scar));
  }

  reset(agent: string): void {
    this.#tempers.delete(agent);
    this.#shocks.replace(this.#shocks.all.filter((shock) => shock.agent !== agent));
  }

  /** The fright that a scar gave the others goes when the scar does. */
  #revise(leftOf: (scar: StoredScar) => StoredScar | undefined): void {
    const left = this.#scars.all.map(leftOf);
    const runs = new Set(this.#scars.all.filter((_, index) => !left[index]).map(({ run }) => run));
    this.#scars.replace(left.filter((scar) => scar !== undefined));
    this.#shocks.replace(this.#shocks.all.filter(({ run }) => !runs.has(run)));
  }
}
