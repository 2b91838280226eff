import { clip, describeAction, isJsonObject, type Json, type Leftover } from "@qualm/core";
import type { RunReport, UndoReport } from "@qualm/runtime";
import { badge, block, type Line, line } from "./line.ts";
import { shortName, summaryOf } from "./resources.ts";

const longestOutputShown = 2000;
const mostLeftoversShown = 50;

export function outcomeLines({ run, status, reason, left, approval }: RunReport): Line[] {
  return [
    line(`Run ${run} `, badge(status), reason && `: ${clip(reason, longestOutputShown)}`),
    ...leftoverLines(left),
    ...(status === "waiting" && approval
      ? [line(["dim", `  qualm approve ${approval}   or   qualm reject ${approval}`])]
      : []),
    ...(status === "running" ? [line(["dim", `  Another process is driving it. qualm show ${run} follows it.`])] : []),
  ];
}

export function reportLines(report: RunReport): Line[] {
  const { agent, name, workspace, startedAt, steps } = report;
  return [
    line(["bold", name ?? "A run"], ` by ${agent}, in ${workspace}, started ${startedAt}`),
    ...steps.flatMap((step) => [
      line(
        ["dim", `${step.id.padStart(3)} `],
        badge(step.status, 10),
        badge(step.verdict ?? "", 8),
        clip(describeAction(step), 300),
      ),
      ...[
        step.claim && `It says: ${step.claim.reason}`,
        ...(step.reasons ?? []),
        step.error,
        step.child && `Child run: ${step.child}`,
      ]
        .filter((text, index, all) => text && all.indexOf(text) === index)
        .map((text) => line("      ", ["dim", `${text}`])),
      ...outputLines(step.output),
    ]),
    ...outcomeLines(report),
  ];
}

export function undoLines({ undone, refused }: UndoReport, isDryRun: boolean): Line[] {
  const lines = undone.flatMap(({ step, restored, compensation, diff }) => [
    line(
      `Step ${step} `,
      badge(isDryRun ? "would be undone" : "undone"),
      restored.length > 0 ? `: ${summaryOf(restored)}` : "",
    ),
    ...(compensation ? [line("  by running ", compensation)] : []),
    ...(diff ? block("", diff) : []),
  ]);
  return undone.length + refused.length === 0
    ? [line("There is nothing to undo.")]
    : [...lines, ...leftoverLines(refused)];
}

function leftoverLines(left: readonly Leftover[]): Line[] {
  const lines = left
    .slice(0, mostLeftoversShown)
    .map(({ step, resource, reason }) =>
      line(["red", "  Not taken back"], ` (step ${step}): ${shortName(resource)}: ${reason}`),
    );
  const rest = left.length - lines.length;
  return rest > 0 ? [...lines, line(["dim", `  and ${rest} more; --json lists all`])] : lines;
}

export function outputLines(output: Json | undefined): Line[] {
  const text = textOf(output);
  return text ? block("      │ ", clip(text, longestOutputShown)) : [];
}

function textOf(output: Json | undefined): string {
  if (output === undefined || output === null) return "";
  const isCommand = isJsonObject(output) && typeof output.stdout === "string" && typeof output.stderr === "string";
  return isCommand ? `${output.stdout}${output.stderr}` : JSON.stringify(output);
}
