import type { EventData, TimedEvent, TrustSettings } from "@qualm/core";
import { isLabel } from "./objection.ts";

export const tallyEventTypes = [
  "trust.answered",
  "trust.reset",
  "step.checked",
  "approval.answered",
  "run.ended",
] as const;

const noCounts = {
  /** Answers that people gave to questions, spot checks included. */
  questions: 0,
  /** Answers that came too soon to have been read. */
  hasty: 0,
  /** Steps that trust decided without a person. */
  allowed: 0,
  refused: 0,
  /** Answers that the model had a reading for, and those that it leaned the right way on. */
  predicted: 0,
  right: 0,
  /** Spot checks of what would have been allowed, and those that were rejected. */
  spotChecks: 0,
  wrongAllows: 0,
  runs: 0,
  completed: 0,
};
export type Counts = typeof noCounts;

/** Counts what trust did on each day (UTC) since it was last reset. */
export class Tally {
  readonly days = new Map<string, Counts>();
  readonly #settings: TrustSettings;
  /** The verdict that each step of an unfinished run is counted under. A step can be checked more than once. */
  readonly #counted = new Map<string, Map<string, { counts: Counts; as: "allowed" | "refused" }>>();

  constructor(settings: TrustSettings) {
    this.#settings = settings;
  }

  apply(event: TimedEvent & { stream: string }): void {
    if (event.type === "trust.reset") this.days.clear();
    if (event.type === "step.checked") this.#checked(event.stream, event.data, event.at);
    // A step that someone answers in its veto window was not decided without a person.
    if (event.type === "approval.answered") this.#withdraw(event.stream, event.data.step);
    if (event.type === "trust.answered" && event.data.kind === "answer")
      this.#answered(event.data, this.#dayOf(event.at));
    if (event.type === "run.ended") {
      const counts = this.#dayOf(event.at);
      counts.runs++;
      counts.completed += Number(event.data.status === "completed");
      this.#counted.delete(event.stream);
    }
  }

  total(): Counts {
    const total = { ...noCounts };
    for (const counts of this.days.values()) {
      for (const name of Object.keys(total) as (keyof Counts)[]) total[name] += counts[name];
    }
    return total;
  }

  #checked(run: string, { step, decision }: EventData<"step.checked">, at: number): void {
    this.#withdraw(run, step);
    if (!decision.sources.includes("trust")) return;
    const entry = { counts: this.#dayOf(at), as: decision.verdict === "deny" ? "refused" : "allowed" } as const;
    entry.counts[entry.as]++;
    this.#counted.set(run, (this.#counted.get(run) ?? new Map()).set(step, entry));
  }

  #withdraw(run: string, step: string): void {
    const entry = this.#counted.get(run)?.get(step);
    if (entry) entry.counts[entry.as]--;
    this.#counted.get(run)?.delete(step);
  }

  #answered(answer: EventData<"trust.answered">, counts: Counts): void {
    const { approved, reading, answerMs = Number.POSITIVE_INFINITY } = answer;
    counts.questions++;
    counts.hasty += Number(answerMs < this.#settings.fatigue.quickestAnswer);
    if (!reading || !isLabel(answer)) return;
    counts.predicted++;
    counts.right += Number(reading.p > 0.5 === approved);
    if (!reading.spotCheck || reading.level === "refused") return;
    counts.spotChecks++;
    counts.wrongAllows += Number(!approved);
  }

  #dayOf(at: number): Counts {
    const day = new Date(at).toISOString().slice(0, 10);
    const counts = this.days.get(day) ?? { ...noCounts };
    this.days.set(day, counts);
    return counts;
  }
}
