import type { Json, Policy, Question, TimedEvent, TrustReading } from "@qualm/core";
import { pointOf, type Situation, teamFeatures } from "./features.ts";
import { approvalProbability } from "./gp/probit.ts";
import { Process, type ProcessState } from "./gp/process.ts";
import { draw } from "./hash.ts";
import { objectionIn } from "./objection.ts";
import { traitsOf } from "./traits.ts";
import { wordsIn } from "./words.ts";

export const trustEventTypes = ["trust.answered", "trust.reset"] as const;

/** What people approve, learned from their answers. A projection of the log. */
export class Trust {
  #process: Process<Situation>;

  constructor(snapshot?: Json) {
    this.#process = new Process(pointOf, snapshot as unknown as ProcessState<Situation> | undefined);
  }

  snapshot(): Json {
    return this.#process.state() as unknown as Json;
  }

  apply(event: TimedEvent, _policy: Policy): void {
    if (event.type === "trust.reset") this.#process = new Process(pointOf);
    if (event.type !== "trust.answered") return;
    const { question, approver, approved, objection, reason } = event.data;
    if (!approved && (objection ?? objectionIn(reason)) !== "dangerous") return;
    this.#process.learn(this.#situation(question, approver, event.at), approved);
  }

  read(question: Question, now: number, { trust }: Policy): TrustReading | undefined {
    const last = this.#process.window.at(-1);
    if (!trust.enabled || !last) return undefined;
    const belief = this.#process.predict(this.#situation(question, question.approver ?? last.input.approver, now));
    const p = approvalProbability(belief);
    const level = p > 1 - trust.questionCost ? "high" : p < trust.questionCost ? "refused" : "low";
    const spotCheck = level !== "low" && draw(question.key) < trust.spotChecks;
    const explanation = `Past answers make approval ${Math.round(p * 100)}% likely.`;
    return { p, sigma: Math.sqrt(belief.variance), level, spotCheck, explanation };
  }

  #situation(question: Question, approver: string, at: number): Situation {
    const { program, kind, words, marks } = traitsOf(question);
    const goal = wordsIn(question.goal ?? "");
    const situation = { at, approver, program, kind, words: words.map(({ text }) => text), marks, goal, consensus: 0 };
    return { ...situation, consensus: this.#process.recall(teamFeatures(situation)) };
  }
}
