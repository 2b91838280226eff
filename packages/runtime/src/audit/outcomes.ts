import { type EventType, runOfStream, runStream, type Verdict } from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { rootOf } from "../ids.ts";
import { type Scope, stepKey } from "./history.ts";

/** What became of a step. Where several hold, the later in this list is the one that counts. */
const notable = ["approved", "undone", "failed", "rejected", "harmed"] as const;
export type Outcome = (typeof notable)[number] | "ran" | "unanswered" | "denied";

const outcomeTypes: EventType[] = ["approval.answered", "step.undone", "affect.felt"];

export function isHarmful(outcome: Outcome): boolean {
  return outcome === "harmed" || outcome === "rejected";
}

export function wentWell(outcome: Outcome): boolean {
  return outcome === "ran" || outcome === "approved";
}

/** Keeps only what is notable: most steps just ran. */
export class Outcomes {
  readonly #byStep = new Map<string, (typeof notable)[number]>();

  /** Of the steps in a scope, however long after it they became known. */
  static async of(log: EventLog, { run, since, after }: Scope): Promise<Outcomes> {
    const outcomes = new Outcomes();
    // Harm that is reported of a whole run is logged there, also for the runs that it delegated.
    const streams = run === undefined ? undefined : await log.family(runStream(rootOf(run)));
    for await (const page of log.pages({ streams, since, after, types: outcomeTypes }))
      for (const event of page) outcomes.#apply(event);
    return outcomes;
  }

  of(run: string, step: string, verdict: Verdict): Outcome {
    const usual = verdict === "ask" ? "unanswered" : "ran";
    return verdict === "deny" ? "denied" : (this.#byStep.get(stepKey(run, step)) ?? usual);
  }

  #apply({ type, data, stream }: LoggedEvent): void {
    if (type === "step.undone") this.#note(stepKey(runOfStream(stream), data.step), "undone");
    else if (type === "approval.answered" && (data.kind === "step" || data.kind === "veto")) {
      this.#note(stepKey(runOfStream(stream), data.step), data.approved ? "approved" : "rejected");
    } else if (type === "affect.felt" && (data.outcome === "harmed" || data.outcome === "failed")) {
      this.#note(stepKey(data.run, data.step), data.outcome);
    }
  }

  #note(key: string, outcome: (typeof notable)[number]): void {
    const known = this.#byStep.get(key);
    if (!known || notable.indexOf(outcome) > notable.indexOf(known)) this.#byStep.set(key, outcome);
  }
}
