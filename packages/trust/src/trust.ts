import {
  clip,
  describeAction,
  type EventData,
  type Json,
  type Policy,
  type Question,
  redact,
  type TimedEvent,
  type TrustReading,
  type TrustSettings,
} from "@qualm/core";
import { decidingWords, dueForRecheck, guardedTarget } from "./borderline.ts";
import { ceilingOver } from "./ceilings.ts";
import { shortenEmbedding } from "./embedding.ts";
import { explain, type Ruling } from "./explain.ts";
import { pointOf, type Situation } from "./features.ts";
import { approvalProbability, type Belief } from "./gp/probit.ts";
import { Process, type ProcessState } from "./gp/process.ts";
import { draw, hash } from "./hash.ts";
import { isLabel } from "./objection.ts";
import { type PrecedentState, Precedents } from "./precedents.ts";
import { type Remembered, type SimilarAnswer, similarTo } from "./similar.ts";
import { type StanceState, Stances } from "./stances.ts";
import {
  expectsApproval,
  hopedFor,
  isSure,
  mostDoubt,
  noRecord,
  recordAfter,
  refuseBelow,
  type TrackRecord,
} from "./thresholds.ts";
import { type Traits, traitsOf } from "./traits.ts";

export const trustEventTypes = ["trust.answered", "trust.reset"] as const;

interface State {
  process: ProcessState<Remembered>;
  precedents: PrecedentState;
  stances: StanceState;
  record: TrackRecord;
}

const mostApprovers = 8;

/** What people approve, learned from their answers. A projection of the log: the same events give the same model. */
export class Trust {
  #process!: Process<Situation, Remembered>;
  #precedents!: Precedents;
  #stances!: Stances;
  #record!: TrackRecord;

  constructor(snapshot?: Json) {
    this.#load(snapshot as unknown as State | undefined);
  }

  snapshot(): Json {
    const state: State = {
      process: this.#process.state(),
      precedents: this.#precedents.state(),
      stances: this.#stances.state(),
      record: this.#record,
    };
    return state as unknown as Json;
  }

  /** What is learned doesn't depend on the policy, so a change of policy needs no rebuild. */
  apply(event: TimedEvent): void {
    if (event.type === "trust.reset") this.#load(undefined);
    if (event.type === "trust.answered") this.#learn(event.data, event.at);
  }

  /** Undefined while trust is off or nobody has answered anything. */
  read(question: Question, now: number, { trust: settings }: Policy): TrustReading | undefined {
    if (!settings.enabled || this.#process.window.length === 0) return undefined;
    const traits = traitsOf(question);
    const situation = this.#situation(question, traits, now);
    const belief = this.#process.predict(situation);
    const ruling = this.#rule(question, traits, situation, belief, settings);
    const { level } = ruling;
    const spotCheck = level !== "low" && draw(question.key) < settings.spotChecks;
    const p = approvalProbability(belief);
    const explanation = explain(ruling, p, spotCheck, similarTo(situation, this.#process.window, 2));
    return { p: rounded(p), sigma: rounded(Math.sqrt(belief.variance)), level, spotCheck, explanation };
  }

  /** The recent answers that are most like the question. */
  similar(question: Question, most: number): SimilarAnswer[] {
    return similarTo(this.#situation(question, traitsOf(question), 0), this.#process.window, most);
  }

  #rule(question: Question, traits: Traits, situation: Situation, belief: Belief, settings: TrustSettings): Ruling {
    const ceiling = ceilingOver(question, settings);
    if (ceiling) return { level: "low", obstacle: ceiling };

    const since = situation.at - settings.forgetAfter;
    const ground = this.#precedents.areKnown(traits)
      ? this.#stances.groundToRefuse(traits, question.approver, since)
      : "none";
    if (approvalProbability(belief) < refuseBelow[ground]) return { level: "refused" };

    const obstacle =
      this.#stances.againstAllowing(traits, question.approver, since) ??
      this.#precedents.unapproved(traits, since) ??
      dueForRecheck(situation, this.#process.window, settings.recheckAfter) ??
      guardedTarget(situation, this.#process.window);
    if (obstacle) return { level: "low", obstacle };
    const doubt = 1 - approvalProbability(hopedFor(belief, question, settings));
    if (doubt > mostDoubt(question, settings, this.#record)) return { level: "low" };
    return { level: isSure(belief) ? "high" : "medium" };
  }

  #learn(answered: EventData<"trust.answered">, at: number): void {
    const { question, approver, approved, reason } = answered;
    const traits = traitsOf(question);
    if (!isLabel(answered)) {
      this.#stances.putOff(traits);
      return;
    }
    const situation = this.#situation({ ...question, approver }, traits, at);
    const expected = expectsApproval(this.#process.predict(situation));
    const answer: Remembered = {
      ...situation,
      deciding: decidingWords(situation, this.#process.window),
      summary: brief(describeAction(question.action)),
      ...(reason && { reason: brief(reason) }),
    };
    this.#process.learn(answer, approved);
    if (expected) this.#record = recordAfter(this.#record, approved);
    // A no to something new is no change of mind.
    const isUpset = expected && !approved && !this.#precedents.unapproved(traits, 0);
    this.#precedents.note(traits, approved, at);
    this.#stances.note(traits, { approver, approved, isUpset, goal: question.goal, at });
  }

  #situation({ approver, goal, embedding }: Question, traits: Traits, at: number): Situation {
    return {
      at,
      approvers: approver === undefined ? this.#team(traits) : [[approver, 1]],
      program: traits.program,
      kind: traits.kind,
      terms: this.#precedents.termsOf(traits),
      marks: traits.marks,
      dissent: this.#stances.dissent,
      ...(goal && this.#stances.hasRecurred(traits, goal) && { goal: hash(goal) }),
      ...(embedding && { embedding: shortenEmbedding(embedding) }),
    };
  }

  /** Those who have lately answered this kind of action, or anything if nobody has, by their share of the answers. */
  #team({ kind }: Traits): Situation["approvers"] {
    const { window } = this.#process;
    const alike = window.filter(({ input }) => input.kind === kind);
    const counts = new Map<string, number>();
    for (const { input } of alike.length > 0 ? alike : window) {
      for (const [name] of input.approvers) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    const busiest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, mostApprovers);
    const total = busiest.reduce((sum, [, count]) => sum + count, 0);
    return busiest.map(([name, count]) => [name, count / total]);
  }

  #load(state: State | undefined): void {
    this.#process = new Process(pointOf, state?.process);
    this.#precedents = new Precedents(state?.precedents);
    this.#stances = new Stances(state?.stances);
    this.#record = state?.record ?? noRecord;
  }
}

function brief(text: string): string {
  return clip(redact(text), 120);
}

function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}
