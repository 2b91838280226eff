import { clip, describeAction, type Ruling, runOfStream, strictness, type Verdict } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import { loadGovernance } from "../fleet/governance.ts";
import { filterFor, type History, type Scope } from "./history.ts";
import { isHarmful, type Outcome, Outcomes, wentWell } from "./outcomes.ts";
import { type Checked, Redecider, type WhatIf } from "./redecide.ts";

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

export interface ReplayOptions extends WhatIf {
  /** How many changes to list. All are counted. */
  limit?: number;
  /** Also list those that don't change. */
  listsAll?: boolean;
}

const defaultLimit = 10_000;
const longestAction = 300;

/** Decides each verdict in the scope again from its logged case alone: no tool, model or file is touched. */
export async function replay(history: History, scope: Scope, options: ReplayOptions = {}): Promise<ReplayReport> {
  const { log } = history;
  const { limit = defaultLimit, listsAll } = options;
  // Fixing the end first means that every version which a decision names is known.
  const filter = await filterFor(log, { ...scope, before: scope.before ?? (await log.lastPosition()) + 1 });
  const redecider = new Redecider(history, (await loadGovernance(log)).policies, options);
  const report: ReplayReport = { decisions: 0, changed: [], ...(listsAll && { all: [] }) };
  let tally: Tally | undefined;

  for await (const page of log.pages({ ...filter, types: ["step.checked"] })) {
    const events = page.filter(({ data }) => (scope.agent ?? data.case.agent) === data.case.agent);
    report.decisions += events.length;
    await redecider.prepare(events);
    for (const event of events) {
      const { ruling, dependsOn } = redecider.decide(event);
      const { step, decision } = event.data;
      if (dependsOn.length > 0) {
        report.uncertain ??= [];
        const entry = { run: runOf(event), step, position: event.position, was: decision.verdict, dependsOn };
        report.uncertain.push(entry);
      } else if (ruling.verdict !== decision.verdict) {
        tally ??= new Tally(await Outcomes.of(log, scope));
        const meaning = tally.add(event, ruling.verdict);
        if (report.changed.length === limit) continue;
        const change = { ...listed(log, event, ruling), ...meaning };
        report.changed.push(change);
        report.all?.push(change);
      } else if (report.all && report.all.length < limit) report.all.push(listed(log, event, ruling));
    }
  }
  const totals = tally?.totals ?? noChanges;
  if (options.policy || options.addedRule || totals.changed > limit) report.totals = totals;
  return redecider.keptReadings ? { ...report, readingsAsLogged: true } : report;
}

const noChanges = { changed: 0, caught: 0, needless: 0, missed: 0, spared: 0, runsDiverged: 0 };

/** Counts changed verdicts, and says what each would have meant. */
class Tally {
  readonly totals = { ...noChanges };
  readonly #outcomes: Outcomes;
  readonly #diverged = new Set<string>();

  constructor(outcomes: Outcomes) {
    this.#outcomes = outcomes;
  }

  add(event: Checked, now: Verdict): Pick<ReplayedDecision, "outcome" | "consequence" | "diverges"> {
    const [run, was] = [runOf(event), event.data.decision.verdict];
    const outcome = this.#outcomes.of(run, event.data.step, was);
    const shift = strictness(now) - strictness(was);
    const consequence = consequenceOf(shift, outcome);
    const diverges = this.#diverged.has(run) ? "earlier" : shift === 0 ? undefined : "here";
    if (diverges) this.totals.runsDiverged = this.#diverged.add(run).size;
    if (consequence) this.totals[consequence]++;
    this.totals.changed++;
    return { outcome, consequence, diverges };
  }
}

function runOf({ stream }: Checked): string {
  return runOfStream(stream) ?? stream;
}

function consequenceOf(shift: number, outcome: Outcome): Consequence | undefined {
  if (shift > 0 && isHarmful(outcome)) return "caught";
  if (shift > 0 && wentWell(outcome)) return "needless";
  if (shift < 0 && (isHarmful(outcome) || outcome === "denied")) return "missed";
  return shift < 0 && wentWell(outcome) ? "spared" : undefined;
}

function listed(log: EventLog, event: Checked, { verdict, explain }: Ruling): ReplayedDecision {
  const { position, at, data } = event;
  return {
    run: runOf(event),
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
