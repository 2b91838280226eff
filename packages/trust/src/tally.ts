import type { EventData, Json, TimedEvent, TrustSettings } from "@qualm/core";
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

type Entry = { day: string; as: "allowed" | "refused" } | "answered";
type Snapshot = { days: [string, Counts][]; counted: [string, [string, Entry][]][] };

/** Counts what trust did on each day (UTC) since it was last reset. */
export class Tally {
  readonly days = new Map<string, Counts>();
  readonly #settings: TrustSettings;
  /** How each step of an unfinished run is counted, as a step can be checked more than once. */
  readonly #counted = new Map<string, Map<string, Entry>>();

  constructor(settings: TrustSettings, snapshot?: Json) {
    const { days = [], counted = [] } = (snapshot ?? {}) as Partial<Snapshot>;
    this.#settings = settings;
    for (const [day, counts] of days) this.days.set(day, counts);
    for (const [run, steps] of counted) this.#counted.set(run, new Map(steps));
  }

  snapshot(): Snapshot {
    return { days: [...this.days], counted: [...this.#counted].map(([run, steps]) => [run, [...steps]]) };
  }

  apply(event: TimedEvent & { stream: string }): void {
    if (event.type === "trust.reset") for (const map of [this.days, this.#counted]) map.clear();
    if (event.type === "step.checked") this.#checked(event.stream, event.data, event.at);
    if (event.type === "approval.answered") this.#recount(event.stream, event.data.step, "answered");
    if (event.type === "trust.answered" && event.data.kind === "answer")
      this.#answered(event.data, this.#countsOf(dayOf(event.at)));
    if (event.type === "run.ended" && !event.data.idle) {
      const counts = this.#countsOf(dayOf(event.at));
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
    const as = decision.verdict === "deny" ? "refused" : "allowed";
    this.#recount(run, step, decision.sources.includes("trust") ? { day: dayOf(at), as } : undefined);
  }

  /** The last check counts, unless a person has answered the step. */
  #recount(run: string, step: string, entry: Entry | undefined): void {
    const steps = this.#counted.get(run) ?? new Map<string, Entry>();
    const before = steps.get(step);
    if (before === "answered") return;
    if (before) this.#countsOf(before.day)[before.as]--;
    if (typeof entry === "object") this.#countsOf(entry.day)[entry.as]++;
    if (entry) this.#counted.set(run, steps.set(step, entry));
    else steps.delete(step);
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

  #countsOf(day: string): Counts {
    return this.days.getOrInsertComputed(day, () => ({ ...noCounts }));
  }
}

function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}
