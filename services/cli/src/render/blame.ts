import { clip, describeAction } from "@qualm/core";
import type { Blamed, DecisionRecord } from "@qualm/runtime";
import { actionLines, effectLines } from "./call.ts";
import { badge, type Line, line } from "./line.ts";
import { costText } from "./replay.ts";

export function blameLines(change: Blamed): Line[] {
  const { action, effects, isCertain, reasons } = change;
  return [
    headingOf(change),
    line("  ", clip(describeAction(action), 300)),
    ...effectLines(effects),
    ...(isCertain ? [] : [line(["dim", "  It may not have touched the resource itself."])]),
    ...factLines([["Why", reasons.join(" ")], ...aftermathOf(change)]),
  ];
}

export function recordLines(record: DecisionRecord): Line[] {
  return [
    headingOf(record),
    ...actionLines("", record.action),
    ...effectLines(record.evidence.effects),
    ...factLines(factsOf(record)),
  ];
}

type Fact = [label: string, text: string];

/** What a verdict rested on and what came of it, leaving out what is neutral. */
export function factsOf(record: DecisionRecord): Fact[] {
  const { goal, claim, candidates = [], evidence, readings, cost, policy, reasons } = record;
  const { affect, breakers = [], trust, judgement, learned, grants = [] } = readings;
  const facts: (Fact | undefined | false)[] = [
    goal !== undefined && ["Goal", goal],
    claim && ["Planner", `${claim.reason} (confidence ${claim.confidence})`],
    ...candidates
      .slice(1)
      .map(({ action, verdict }): Fact => ["Passed over", `${describeAction(action)} (${verdict})`]),
    evidence.principals && ["Acting for", evidence.principals.join(", ")],
    ...Object.entries(evidence.pins ?? {}).map(([name, value]): Fact => ["Pinned", `${name}: ${value}`]),
    ["Cost", costText(cost)],
    affect && ["Fear", costText(affect.fear)],
    ...(affect?.scars ?? []).map(({ story }): Fact => ["Scar", story]),
    ...breakers.map(({ reason }): Fact => ["Breaker", reason]),
    trust && ["Trust", `${trust.level} (p ${trust.p}, σ ${trust.sigma})`],
    judgement && ["Judge", judgement.reason],
    learned && ["Scorer", learned.reason],
    ...grants.map(({ id, by }): Fact => ["Grant", `${id}, by ${by}`]),
    ["Policy", `version ${policy}`],
    ["Why", reasons.join(" ")],
  ];
  return [...facts.filter((fact) => Array.isArray(fact)), ...aftermathOf(record)];
}

function aftermathOf({ approver, outcome, error, undone }: DecisionRecord): Fact[] {
  const result: Fact = [
    "Outcome",
    `${outcome}${undone && outcome !== "undone" ? ", and undone" : ""}${error ? `: ${clip(error, 300)}` : ""}`,
  ];
  if (!approver) return [result];
  return [
    [approver.approved ? "Approved by" : "Rejected by", [approver.by, approver.reason].filter(Boolean).join(": ")],
    result,
  ];
}

function headingOf({ at, agent, run, step, verdict }: DecisionRecord): Line {
  return line(["dim", `${at} `], ["bold", agent], `, step ${step} of run ${run}: `, badge(verdict));
}

function factLines(facts: readonly Fact[]): Line[] {
  return facts.map(([label, text]) => line(["dim", `  ${label.padEnd(12)}`], text));
}
