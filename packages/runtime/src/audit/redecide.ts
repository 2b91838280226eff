import { type Case, type Policy, type Rule, type Ruling, rescored, ruleOn } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";
import type { Policies } from "../fleet/policies.ts";
import type { History } from "./history.ts";
import { MoodReplay, type Refold, refoldBetween } from "./mood-replay.ts";
import { hidesRules, ruleOnHidden } from "./redaction.ts";
import { RunStarts } from "./run-starts.ts";

export type Checked = LoggedEvent<"step.checked">;

/** With neither, each verdict is decided under the policy that it had. */
export interface WhatIf {
  policy?: Policy;
  /** Add this to whichever policy decides. */
  addedRule?: Rule;
}

/** How the verdicts that one version of the policy gave are decided now. */
interface Terms {
  policy: Policy;
  refold: Refold | undefined;
  hasHiddenRules: boolean;
}

/** Decides logged cases again, in the log's order. */
export class Redecider {
  /** Other affect or breaker settings were wanted, and the history doesn't hold the fleet's events. */
  keptReadings = false;
  readonly #history: History;
  readonly #policies: Policies;
  readonly #whatIf: WhatIf;
  readonly #moods: Record<Refold, MoodReplay> | undefined;
  readonly #terms = new Map<number, Terms>();

  constructor(history: History, policies: Policies, whatIf: WhatIf) {
    this.#history = history;
    this.#policies = policies;
    this.#whatIf = whatIf;
    const [{ log, isPartial }, { policy }] = [history, whatIf];
    if (!policy || isPartial) return;
    const moodOf = (refold: Refold): MoodReplay => new MoodReplay(log, policy, refold, new RunStarts(log));
    this.#moods = { emotions: moodOf("emotions"), all: moodOf("all") };
  }

  /** Fetches what `decide` will need for these, so that it needn't wait. */
  async prepare(events: readonly Checked[]): Promise<void> {
    for (const [refold, mood] of Object.entries(this.#moods ?? {}))
      await mood.prepare(events.filter(({ data }) => this.#termsFor(data.policy).refold === refold));
  }

  /** The ruling is exact unless `dependsOn` names something. */
  decide(event: Checked): { ruling: Ruling; dependsOn: string[] } {
    const { log } = this.#history;
    const { policy, refold, hasHiddenRules } = this.#termsFor(event.data.policy);
    this.keptReadings ||= refold !== undefined && !this.#moods;
    const revealed = log.reveal(event);
    const felt = refold && this.#moods ? this.#moods[refold].reread(revealed) : revealed.data.case;
    const subject = this.#whatIf.policy ? asSeenBy(policy, felt) : felt;
    const isWhole = !hasHiddenRules && !event.isErased && (event.sealed === null || log.hasKey);
    return isWhole
      ? { ruling: ruleOn(subject, policy), dependsOn: [] }
      : ruleOnHidden(subject, policy, event.isErased ?? false);
  }

  #termsFor(version: number): Terms {
    let terms = this.#terms.get(version);
    if (!terms) {
      const own = this.#policies.get(version);
      const { policy: base = own, addedRule } = this.#whatIf;
      const policy = addedRule ? { ...base, rules: [...base.rules, addedRule] } : base;
      terms = {
        policy,
        refold: refoldBetween(policy, own),
        hasHiddenRules: !this.#history.log.hasKey && hidesRules(policy),
      };
      this.#terms.set(version, terms);
    }
    return terms;
  }
}

function asSeenBy(policy: Policy, logged: Case): Case {
  const subject = rescored(logged, policy);
  if (policy.trust.enabled || !subject.readings?.trust) return subject;
  return { ...subject, readings: { ...subject.readings, trust: undefined } };
}
