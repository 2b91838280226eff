import { isDeepStrictEqual } from "node:util";
import { Mood, moodEventTypes } from "@qualm/affect";
import { type Case, type Policy, pricedEffects, runOfStream } from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { Governance } from "../fleet/governance.ts";
import { RunStarts } from "./run-starts.ts";

/** Whether two policies give the same affect and breaker readings. τ and β only act on the readings. */
export function feelAlike(a: Policy, b: Policy): boolean {
  const settingsOf = ({ affect, breakers, resources }: Policy): unknown => [
    { ...affect, tau: 0, beta: 0 },
    breakers,
    resources,
  ];
  return isDeepStrictEqual(settingsOf(a), settingsOf(b));
}

/** Folds what the fleet has been through once more, under other settings. It only moves forward. */
export class MoodReplay {
  readonly #log: EventLog;
  readonly #policy: Policy;
  readonly #mood = new Mood();
  readonly #governance = new Governance();
  readonly #starts: RunStarts;
  readonly #events: AsyncIterator<LoggedEvent, undefined>;
  #next: LoggedEvent | undefined;
  #hasBegun = false;

  constructor(log: EventLog, policy: Policy, starts: RunStarts = new RunStarts(log)) {
    this.#log = log;
    this.#policy = policy;
    this.#starts = starts;
    this.#events = log.after(0, [...moodEventTypes, "fleet.applied"]);
  }

  /** The decision's case, with the affect and breaker readings that it would have had. */
  async reread({ stream, position, at, data }: LoggedEvent<"step.checked">): Promise<Case> {
    const subject = data.case;
    // A plan is vetted without readings.
    if (!subject.readings) return subject;
    while (!this.#hasBegun || (this.#next && this.#next.position < position)) {
      if (this.#next?.type === "fleet.applied") this.#governance.apply(this.#log.reveal(this.#next));
      else if (this.#next) this.#mood.apply(this.#next, this.#policy);
      this.#next = (await this.#events.next()).value;
      this.#hasBegun = true;
    }
    const start = this.#starts.known(stream) ?? (await this.#starts.fetch(stream));
    if (!start) return subject;

    const { agent, action, confidence } = subject;
    const { workspace, delegators } = start;
    const { temperament, sandbox } = this.#governance.characterOf(agent, workspace, subject.principals);
    const [run = stream, effects] = [runOfStream(stream), pricedEffects(subject, this.#policy)];
    const attempt = { agent, run, step: data.step, action, effects, workspace, confidence, temperament, sandbox };
    const { affect, breakers = [] } = this.#mood.read(attempt, at, this.#policy);
    for (const delegator of delegators) {
      breakers.push(...(this.#mood.read({ ...attempt, agent: delegator }, at, this.#policy).breakers ?? []));
    }
    return { ...subject, readings: { ...subject.readings, affect, breakers } };
  }
}
