import { isDeepStrictEqual } from "node:util";
import { Mood, moodEventTypes } from "@qualm/affect";
import { type Case, isChange, type Policy, pricedEffects, runOfStream } from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { Governance } from "../fleet/governance.ts";
import type { RunStarts } from "./run-starts.ts";

/** How much of the mood is folded again. With `emotions`, the breakers' readings stand as logged. */
export type Refold = "emotions" | "all";

/** What must be folded again to get one policy's readings from a log that was written under the other. */
export function refoldBetween(a: Policy, b: Policy): Refold | undefined {
  const differIn = (settingsOf: (policy: Policy) => unknown): boolean =>
    !isDeepStrictEqual(settingsOf(a), settingsOf(b));
  // Going first decides which claims the breakers count.
  if (differIn(({ affect, breakers, resources }) => [breakers, resources, affect.enabled, affect.goingFirst]))
    return "all";
  // τ and β only act on the readings.
  return differIn(({ affect }) => ({ ...affect, tau: 0, beta: 0 })) ? "emotions" : undefined;
}

/** Folds what the fleet has been through once more, under other settings. It only moves forward. */
export class MoodReplay {
  readonly #log: EventLog;
  readonly #policy: Policy;
  readonly #refold: Refold;
  readonly #mood = new Mood();
  readonly #governance = new Governance();
  readonly #starts: RunStarts;
  readonly #pages: AsyncIterator<LoggedEvent[]>;
  /** Fetched, and not yet folded; the next is last. */
  #ahead: LoggedEvent[] = [];

  constructor(log: EventLog, policy: Policy, refold: Refold, starts: RunStarts) {
    this.#log = log;
    this.#policy = policy;
    this.#refold = refold;
    this.#starts = starts;
    this.#pages = log.pages({ types: [...moodEventTypes, "fleet.applied"] });
  }

  /** Must come before `reread` for the same decisions. */
  async prepare(decisions: readonly LoggedEvent<"step.checked">[]): Promise<void> {
    const [first, last] = [decisions[0], decisions.at(-1)];
    if (!first || !last) return;
    await this.#starts.fetchAll(decisions.map(({ stream }) => stream));
    while ((this.#ahead[0]?.position ?? 0) < last.position) {
      const { done, value: page } = await this.#pages.next();
      if (done) return;
      this.#ahead = page.reverse().concat(this.#ahead);
      this.#foldUpTo(first.position);
    }
  }

  /** The decision's case, with the affect and breaker readings that it would have had. */
  reread({ stream, position, at, data }: LoggedEvent<"step.checked">): Case {
    const subject = data.case;
    const start = this.#starts.known(stream);
    const effects = pricedEffects(subject, this.#policy);
    // A plan is vetted without readings, and nothing is felt about a read.
    if (!subject.readings || !start || !effects.some(isChange)) return subject;
    this.#foldUpTo(position);

    const { agent, action, confidence } = subject;
    const { workspace, delegators } = start;
    const { temperament, sandbox } = this.#governance.characterOf(agent, workspace, subject.principals);
    const run = runOfStream(stream) ?? stream;
    const attempt = { agent, run, step: data.step, action, effects, workspace, confidence, temperament, sandbox };
    const { affect, breakers = [] } = this.#mood.read(attempt, at, this.#policy);
    if (this.#refold === "emotions") return { ...subject, readings: { ...subject.readings, affect } };
    for (const delegator of delegators) {
      breakers.push(...(this.#mood.read({ ...attempt, agent: delegator }, at, this.#policy).breakers ?? []));
    }
    return { ...subject, readings: { ...subject.readings, affect, breakers } };
  }

  #foldUpTo(position: number): void {
    for (let event = this.#ahead.at(-1); event && event.position < position; event = this.#ahead.at(-1)) {
      if (event.type === "fleet.applied") this.#governance.apply(this.#log.reveal(event));
      else if (this.#refold === "emotions") this.#mood.applyToEmotions(event, this.#policy);
      else this.#mood.apply(event, this.#policy);
      this.#ahead.pop();
    }
  }
}
