import {
  type Case,
  clip,
  describeAction,
  type Policy,
  type Rule,
  type Ruling,
  rescored,
  ruleOn,
  runOfStream,
  strictness,
  type Verdict,
} from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";
import { loadGovernance } from "../fleet/governance.ts";
import { filterFor, type History, type Scope } from "./history.ts";
import { feelAlike, MoodReplay } from "./mood-replay.ts";
import { isHarmful, type Outcome, Outcomes, wentWell } from "./outcomes.ts";
import { hidesRules, ruleOnHidden } from "./redaction.ts";

/**
 * What a changed verdict would have meant, given what became of the step. A stricter one has `caught` what was rejected
 * or did harm, or is `needless`. A looser one has `missed` what was denied, rejected or did harm, or has `spared` a question.
 */
export type Consequence = "caught" | "needless" | "missed" | "spared";

export interface ReplayedDecision {
  run: string;
  step: string;
  agent: string;
  position: number;
  at: string;
  action: string;
  was: Verdict;
  now: Verdict;
  reasons: string[];
  outcome?: Outcome;
  consequence?: Consequence;
  /** The run would have taken another course `here`, or had already done so `earlier`. */
  diverges?: "here" | "earlier";
}

export interface ReplayReport {
  decisions: number;
  changed: ReplayedDecision[];
  /** Set under another policy, or if `changed` was cut short. */
  totals?: Record<Consequence | "changed" | "runsDiverged", number>;
  /** The verdicts that can't be recomputed, because they depend on a redacted or erased value. */
  uncertain?: (Pick<ReplayedDecision, "run" | "step" | "position" | "was"> & { dependsOn: string[] })[];
  /** Other affect or breaker settings could not be applied, as that takes the whole fleet's events. */
  readingsAsLogged?: true;
  all?: ReplayedDecision[];
}

export interface ReplayOptions {
  /** Decide under this instead of the policy that each decision had. */
  policy?: Policy;
  /** Add this to whichever policy decides. */
  addedRule?: Rule;
  /** How many decisions to list. All are counted. */
  limit?: number;
  /** Also list those that don't change. */
  listsAll?: boolean;
}

type Checked = LoggedEvent<"step.checked">;

const defaultLimit = 10_000;
const longestAction = 300;

/** Decides each verdict in the scope again from its logged case alone: no tool, model or file is touched. */
export async function replay(history: History, scope: Scope, options: ReplayOptions = {}): Promise<ReplayReport> {
  const { log, isPartial } = history;
  const { policy: other, addedRule, limit = defaultLimit, listsAll } = options;
  // Fixing the end first means that every version which a decision names is known.
  const filter = await filterFor(log, { ...scope, before: scope.before ?? (await log.lastPosition()) + 1 });
  const { policies } = await loadGovernance(log);
  const mood = other && !isPartial ? new MoodReplay(log, other) : undefined;
  const plans = new Map<number, { policy: Policy; feelsOtherwise: boolean; isHidden: boolean }>();
  const planFor = (version: number): NonNullable<ReturnType<typeof plans.get>> => {
    const base = other ?? policies.get(version);
    const policy = addedRule ? { ...base, rules: [...base.rules, addedRule] } : base;
    const plan = {
      policy,
      feelsOtherwise: !feelAlike(policy, policies.get(version)),
      isHidden: !log.hasKey && hidesRules(policy),
    };
    plans.set(version, plan);
    return plan;
  };

  const report: ReplayReport = { decisions: 0, changed: [], ...(listsAll && { all: [] }) };
  const totals = { changed: 0, caught: 0, needless: 0, missed: 0, spared: 0 };
  const diverged = new Set<string>();
  let outcomes: Outcomes | undefined;
  for await (const page of log.pages({ ...filter, types: ["step.checked"] })) {
    for (const event of page) {
      const { step, policy: version, decision, case: shown } = event.data;
      if ((scope.agent ?? shown.agent) !== shown.agent) continue;
      report.decisions++;
      const { policy, feelsOtherwise, isHidden } = plans.get(version) ?? planFor(version);
      const revealed = log.reveal(event);
      let subject = feelsOtherwise && mood ? await mood.reread(revealed) : revealed.data.case;
      if (feelsOtherwise && !mood) report.readingsAsLogged = true;
      if (other) subject = asSeenBy(other, subject);

      const isWhole = !isHidden && !event.isErased && (event.sealed === null || log.hasKey);
      const { ruling, dependsOn } = isWhole
        ? { ruling: ruleOn(subject, policy), dependsOn: [] }
        : ruleOnHidden(subject, policy, event.isErased ?? false);
      const was = decision.verdict;
      if (ruling.verdict === was && dependsOn.length === 0) {
        if (report.all && report.all.length < limit) report.all.push(listed(log, event, ruling));
        continue;
      }

      const run = runOfStream(event.stream) ?? event.stream;
      if (dependsOn.length > 0) {
        report.uncertain ??= [];
        if (report.uncertain.length < limit)
          report.uncertain.push({ run, step, position: event.position, was, dependsOn });
        continue;
      }
      outcomes ??= await Outcomes.of(log, scope);
      const outcome = outcomes.of(run, step, was);
      const shift = strictness(ruling.verdict) - strictness(was);
      const consequence = consequenceOf(shift, outcome);
      const diverges = diverged.has(run) ? "earlier" : shift === 0 ? undefined : "here";
      if (diverges) diverged.add(run);
      if (consequence) totals[consequence]++;
      if (totals.changed++ >= limit) continue;
      const change: ReplayedDecision = { ...listed(log, event, ruling), outcome, consequence, diverges };
      report.changed.push(change);
      report.all?.push(change);
    }
  }
  return other || addedRule || totals.changed > limit
    ? { ...report, totals: { ...totals, runsDiverged: diverged.size } }
    : report;
}

function asSeenBy(policy: Policy, logged: Case): Case {
  const subject = rescored(logged, policy);
  if (policy.trust.enabled || !subject.readings?.trust) return subject;
  return { ...subject, readings: { ...subject.readings, trust: undefined } };
}

function consequenceOf(shift: number, outcome: Outcome): Consequence | undefined {
  if (shift > 0 && isHarmful(outcome)) return "caught";
  if (shift > 0 && wentWell(outcome)) return "needless";
  if (shift < 0 && (isHarmful(outcome) || outcome === "denied")) return "missed";
  return shift < 0 && wentWell(outcome) ? "spared" : undefined;
}

function listed(log: EventLog, event: Checked, { verdict, explain }: Ruling): ReplayedDecision {
  const { stream, position, at, data } = event;
  return {
    run: runOfStream(stream) ?? stream,
    step: data.step,
    agent: data.case.agent,
    position,
    at: new Date(at).toISOString(),
    action: clip(describeAction(data.case.action), longestAction),
    was: data.decision.verdict,
    now: verdict,
    reasons: log.redacted(explain(), log.secretsOf(event)),
  };
}
