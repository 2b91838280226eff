import { clip, type StandingGrant } from "@qualm/core";
import type { Difference, PolicyOutcome, PolicyStatus, VersionReport } from "@qualm/runtime";
import { counted } from "./counted.ts";
import { type Line, line } from "./line.ts";
import { replayReportLines } from "./replay.ts";

const mostInHistory = 20;

export function policyOutcomeLines(outcome: PolicyOutcome): Line[] {
  if (outcome.status === "proposed") {
    const { proposal, approvers, loosens } = outcome;
    return [
      ...looseningLines(loosens),
      line(`It waits for ${approvers.join(" or ")}: qualm policy approve ${proposal}`),
    ];
  }
  const { status, version } = outcome;
  return [
    line(
      `Policy version ${version} is ${status === "current" ? "current." : `on trial as a ${status}. \`qualm policy status\` follows it.`}`,
    ),
  ];
}

export function looseningLines(loosens: readonly string[] = []): Line[] {
  return loosens.map((text) => line(["red", "Loosens a hard rule"], `: ${text}`));
}

export function differenceLines(differences: readonly Difference[]): Line[] {
  return differences.flatMap(({ path, was, now }) => [
    ...(was === undefined ? [] : [line(["red", `- ${path}: ${JSON.stringify(was)}`])]),
    ...(now === undefined ? [] : [line(["green", `+ ${path}: ${JSON.stringify(now)}`])]),
  ]);
}

export function versionLines(report: VersionReport): Line[] {
  const { version, status, at, by, approvedBy, repeats, note, withdrawn, loosens, differences } = report;
  return [
    line(
      ["bold", `Version ${version}`],
      ` (${status}), ${at}, by ${by}`,
      approvedBy && ` and ${approvedBy}`,
      repeats === undefined ? "" : `, as version ${repeats}`,
      note && `: ${clip(note, 300)}`,
    ),
    ...(withdrawn ? [line(`Withdrawn by ${withdrawn.by}`, withdrawn.reason && `: ${withdrawn.reason}`)] : []),
    ...looseningLines(loosens),
    ...differenceLines(differences.slice(0, mostInHistory)),
    ...(differences.length > mostInHistory
      ? [line(["dim", `and ${differences.length - mostInHistory} more; \`qualm policy diff\` lists all`])]
      : []),
    line(),
  ];
}

export function policyStatusLines({ version, shadow, canary, proposal }: PolicyStatus): Line[] {
  const lines = [line(`Policy version ${version} is current.`)];
  if (shadow)
    lines.push(
      line(["bold", `Version ${shadow.version} is a shadow`], ". Since it began:"),
      ...replayReportLines(shadow.whatIf),
    );
  if (canary) {
    const { share, agents, decisions, stopped, letThrough } = canary;
    lines.push(
      line(
        ["bold", `Version ${canary.version} is a canary`],
        ` for ${Number((share * 100).toFixed(4))}% of the agents`,
        agents && `: ${agents.join(", ") || "none of the fleet's"}`,
      ),
      line(
        `  In ${counted(decisions, "verdict")} it was stricter than the current policy on ${counted(stopped, "step")}, and looser on ${letThrough}.`,
      ),
    );
  }
  if (!proposal) return lines;
  return [
    ...lines,
    line(
      ["bold", proposal.proposal],
      `, by ${proposal.by}, waits for a second approver`,
      proposal.note && `: ${proposal.note}`,
    ),
    ...looseningLines(proposal.loosens),
    ...differenceLines(proposal.differences),
  ];
}

export function grantLine({
  id,
  agent = "Any agent",
  verbs,
  resource,
  tool,
  rules,
  expiresAt,
  by,
  reason,
}: StandingGrant): Line {
  return line(
    ["bold", id],
    `  ${agent} may ${verbs.join(", ")} ${resource}`,
    tool && ` through ${tool}`,
    rules && `, despite ${rules.join(", ")},`,
    ` until ${new Date(expiresAt).toISOString()}`,
    ["dim", `  by ${by}${reason ? `: ${reason}` : ""}`],
  );
}
