import type { Policy, Question, TrustReading } from "@qualm/core";
import { Trust } from "./trust.ts";

/** A line of an approval history, with its action priced. */
export interface PastDecision extends Omit<Question, "key"> {
  approver: string;
  approved?: boolean;
  demonstration?: boolean;
}

export interface Prediction {
  verdict: "allow" | "ask" | "deny";
  p: number;
  level: TrustReading["level"];
  spotCheck: boolean;
}

const verdictAt = { high: "allow", medium: "allow", low: "ask", refused: "deny" } as const;

/** A history has no times, so its decisions are taken to be this far apart. */
export const decisionIntervalMs = 15 * 60_000;

/** Plays an approval history through a fresh model, which sees only the answers that it would have got. */
export class Rehearsal {
  readonly #trust = new Trust();
  readonly #policy: Policy;
  #decided = 0;
  /** Lines without an answer since the last with one. They move nothing on, not even the clock. */
  #scored = 0;

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  play({ approved, demonstration, ...asked }: PastDecision): Prediction {
    const at = this.#decided * decisionIntervalMs;
    const question = { ...asked, key: `${this.#decided}.${this.#scored++} ${JSON.stringify(asked.action).slice(0, 200)}` };
    const { p = 0.5, level = "low", spotCheck = false } = this.#trust.read(question, at, this.#policy) ?? {};
    const verdict = spotCheck ? "ask" : verdictAt[level];
    if (approved !== undefined) {
      this.#decided++;
      this.#scored = 0;
      if (verdict === "ask" || demonstration) {
        const kind = demonstration ? "demonstration" : "answer";
        this.#trust.apply({ type: "trust.answered", at, data: { question, approver: asked.approver, approved, kind } });
      }
    }
    return { verdict, p, level, spotCheck };
  }
}
