import { harmOf, hasTag, isChange, peak, type Rule, ruleSchema, runOfStream, runStream } from "@qualm/core";
import { loadGovernance } from "../fleet/governance.ts";
import { assertRunExists, type RunSummary, reportOf } from "../operations/report.ts";
import { type Link, linksOf, type Window } from "./causes.ts";
import type { History } from "./history.ts";
import { isHarmful } from "./outcomes.ts";
import { type LogEntry, timelineOf } from "./read-log.ts";
import { type DecisionRecord, decisionRecords } from "./records.ts";
import { type ReplayReport, replay } from "./replay.ts";

export interface IncidentRun extends RunSummary {
  role: "subject" | "cause" | "consequence";
  reason?: string;
  decisions: DecisionRecord[];
}

export interface Incident {
  run: string;
  since: string;
  until: string;
  /** The subject first. */
  runs: IncidentRun[];
  links: Link[];
  /** More runs are linked than a report holds. */
  isCutShort: boolean;
  /** The subject's steps that did harm, or else those that were stopped or failed, or else its costliest change. */
  focus: DecisionRecord[];
  /** A rule for each that ran unasked, and what it would have done to the whole fleet in the window. */
  remedies: { step: string; rule: Rule; totals: ReplayReport["totals"]; decisions: number }[];
  timeline: Omit<LogEntry, "data">[];
}

const dayMs = 86_400_000;
const mostHops = 3;
const mostRuns = 25;
const mostRemedies = 3;

/** What happened in a run, what led to it and what followed, looking `withinMs` to either side of it. */
export async function incidentOf(history: History, run: string, withinMs: number = dayMs): Promise<Incident> {
  const { log } = history;
  await assertRunExists(log, run);
  const [first, last] = [await log.first(runStream(run)), await log.last(runStream(run))];
  const window = { since: (first?.at ?? 0) - withinMs, until: (last?.at ?? 0) + withinMs };
  const { runs, links, isCutShort } = await followLinks(history, run, window);

  const focus = focusIn(
    runs.filter((each) => each.run === run || each.run.startsWith(`${run}.`)).flatMap((each) => each.decisions),
  );
  const policy = (await loadGovernance(log)).policy();
  const remedies: Incident["remedies"] = [];
  for (const record of focus.filter(({ started, approver }) => started && !approver).slice(0, mostRemedies)) {
    const rule = ruleAgainst(record);
    if (!rule || policy.rules.some(({ when }) => when === rule.when)) continue;
    // The rule is judged alone, on top of the policy that each decision had.
    const { totals, decisions } = await replay(history, window, { addedRule: rule, limit: 0 });
    remedies.push({ step: record.step, rule, totals, decisions });
  }

  const entries = new Map<number, Omit<LogEntry, "data">>();
  for (const each of runs) {
    for (const { data: _data, ...entry } of await timelineOf(history, each.run))
      if (entry.summary) entries.set(entry.position, entry);
  }
  const timeline = [...entries.values()].sort((a, b) => a.position - b.position);
  const [since, until] = [new Date(window.since).toISOString(), new Date(window.until).toISOString()];
  return { run, since, until, runs, links, isCutShort, focus, remedies, timeline };
}

/** Causes are followed backwards and consequences forwards. What else a cause led to is no part of the incident. */
async function followLinks(
  history: History,
  run: string,
  window: Window,
): Promise<Pick<Incident, "runs" | "links" | "isCutShort">> {
  const runs = new Map([[run, await describeRun(history, run, "subject")]]);
  const links = new Map<string, Link>();
  let frontier = [...runs.values()];
  let isCutShort = false;
  for (let hop = 0; hop < mostHops && frontier.length > 0; hop++) {
    const roles = new Map(frontier.map((each) => [each.run, each.role]));
    const found = await linksOf(
      history.log,
      frontier.flatMap(({ decisions }) => decisions),
      window,
    );
    for (const each of frontier) found.unshift(...(await delegations(history, each.run)));
    frontier = [];
    for (const link of found) {
      const isCause = roles.has(link.to) && roles.get(link.to) !== "consequence";
      if (!isCause && (roles.get(link.from) ?? "cause") === "cause") continue;
      const other = isCause ? link.from : link.to;
      if (!runs.has(other)) {
        isCutShort ||= runs.size === mostRuns;
        // Retention may have dropped it, or an export may not hold it.
        if (isCutShort || !(await history.log.first(runStream(other)))) continue;
        const described = await describeRun(history, other, isCause ? "cause" : "consequence");
        runs.set(other, described);
        frontier.push(described);
      }
      links.set(`${link.from} ${link.to} ${link.kind}`, link);
    }
  }
  return { runs: [...runs.values()], links: [...links.values()], isCutShort };
}

async function describeRun(history: History, run: string, role: IncidentRun["role"]): Promise<IncidentRun> {
  const { agent, status, name, startedAt, reason } = await reportOf(history.log, run);
  return { run, role, agent, status, name, startedAt, reason, decisions: await decisionRecords(history, run) };
}

async function delegations({ log }: History, run: string): Promise<Link[]> {
  const family = (await log.family(runStream(run))).flatMap((stream) => runOfStream(stream) ?? []);
  const links = family.map((to): Link => {
    return { from: to.slice(0, Math.max(0, to.lastIndexOf("."))), to, kind: "delegated", what: "delegated to it" };
  });
  return links.filter(({ from, to }) => from === run || (to === run && from !== ""));
}

function focusIn(decisions: DecisionRecord[]): DecisionRecord[] {
  const latest = [...new Map(decisions.map((record) => [`${record.run}/${record.step}`, record])).values()];
  const stake = ({ evidence }: DecisionRecord): number =>
    evidence.effects.reduce((most, effect) => Math.max(most, isChange(effect) ? peak(harmOf(effect)) : 0), 0);
  const gravestFirst = latest.sort((a, b) => stake(b) - stake(a));
  const choices = [
    gravestFirst.filter(({ outcome }) => outcome !== "pending" && isHarmful(outcome)),
    gravestFirst.filter(({ outcome }) => ["failed", "denied", "unanswered"].includes(outcome)),
    gravestFirst.slice(0, 1),
  ];
  return choices.find((records) => records.length > 0) ?? [];
}

/** By its gravest effect, so that it also holds for another spelling. Code that can't be read has only its text. */
function ruleAgainst({ run, step, action, evidence }: DecisionRecord): Rule | undefined {
  const [gravest] = evidence.effects.filter(isChange).sort((a, b) => peak(harmOf(b)) - peak(harmOf(a)));
  if (!gravest) return undefined;
  const { tool, args } = action;
  const when =
    (hasTag(gravest, "unreadable") || gravest.verb === "unknown") && typeof args.command === "string"
      ? `tool == ${JSON.stringify(tool)} && args.command == ${JSON.stringify(args.command)}`
      : `effects.exists(e, e.verb == "${gravest.verb}" && e.resource == ${JSON.stringify(gravest.resource)})`;
  return ruleSchema.safeParse({ id: `after-${run}-${step}`, when, verdict: "ask" }).data;
}
