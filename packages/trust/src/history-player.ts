import { type Action, decide, type Effect, type Policy, pricedEffects, type TrustReading } from "@qualm/core";
import { Trust } from "./trust.ts";

/** A line of an approval history, with its action's effects. A tool that isn't registered has none. */
export interface PastDecision {
  approver: string;
  goal?: string;
  action: Action;
  effects: Effect[];
  workspace?: string;
  approved?: boolean;
  demonstration?: boolean;
}

export interface Prediction extends Pick<TrustReading, "p" | "level" | "spotCheck"> {
  verdict: "allow" | "ask" | "deny";
}

const verdictAt = { high: "allow", medium: "allow", low: "ask", refused: "deny" } as const;
const agent = "default";
/** A history has no times, so its decisions are taken to be this far apart. */
const intervalMs = 15 * 60_000;

/** Plays an approval history through a fresh model, which sees only the answers that it would have got. */
export class HistoryPlayer {
  readonly #trust = new Trust();
  readonly #policy: Policy;
  #answered = 0;
  /** Lines without an answer since the last with one. They move nothing on, not even the clock. */
  #scored = 0;

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  play({ approved, demonstration, ...asked }: PastDecision): Prediction {
    const at = this.#answered * intervalMs;
    const subject = { agent, action: asked.action, effects: asked.effects };
    const gate = decide(subject, this.#policy);
    const key = `${this.#answered}.${approved === undefined ? this.#scored++ : 0} ${JSON.stringify(asked.action)}`;
    const question = { ...asked, key, agent, effects: pricedEffects(subject, this.#policy), cost: gate.cost };
    const reading = this.#trust.read(question, at, this.#policy);
    // No history lifts a rule or a ceiling, though it may refuse what is under one.
    const isHeld = gate.sources.some((source) => source !== "cost") && reading?.level !== "refused";
    const { level = "low", spotCheck = false } = (isHeld ? undefined : reading) ?? {};
    const verdict = gate.verdict === "deny" ? "deny" : spotCheck ? "ask" : verdictAt[level];

    if (approved !== undefined) {
      this.#answered++;
      this.#scored = 0;
      if (verdict === "ask" || demonstration) {
        const kind = demonstration ? "demonstration" : "answer";
        this.#trust.apply({ type: "trust.answered", at, data: { question, approver: asked.approver, approved, kind } });
      }
    }
    return { verdict, p: reading?.p ?? 0.5, level, spotCheck };
  }
}
