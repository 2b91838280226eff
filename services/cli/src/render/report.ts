import { clip, describeAction, isJsonObject, type Json, type Leftover, pathOf } from "@qualm/core";
import type { RunReport, UndoReport } from "@qualm/runtime";
import { badge, block, type Line, line } from "./line.ts";

const longestOutputShown = 2000;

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
      ...(textOf(step.output) ? block("      │ ", clip(textOf(step.output), longestOutputShown)) : []),
    ]),
    ...outcomeLines(report),
  ];
}

export function undoLines({ undone, refused }: UndoReport, isDryRun: boolean): Line[] {
  const lines = undone.flatMap(({ step, restored, compensation, diff }) => [
    line(
      `Step ${step} `,
      badge(isDryRun ? "would be undone" : "undone"),
      restored.length > 0 ? `: ${clip(restored.map(shortName).join(", "), 500)}` : "",
    ),
    ...(compensation ? [line("  by running ", compensation)] : []),
    ...(diff ? block("", diff) : []),
  ]);
  return undone.length + refused.length === 0
    ? [line("There is nothing to undo.")]
    : [...lines, ...leftoverLines(refused)];
}

function leftoverLines(left: readonly Leftover[]): Line[] {
  return left.map(({ step, resource, reason }) =>
    line(["red", "  Not taken back"], ` (step ${step}): ${shortName(resource)}: ${reason}`),
  );
}

function shortName(resource: string): string {
  return pathOf(resource) ?? resource;
}

function textOf(output: Json | undefined): string {
  if (output === undefined || output === null) return "";
  const isCommand = isJsonObject(output) && typeof output.stdout === "string" && typeof output.stderr === "string";
  return isCommand ? `${output.stdout}${output.stderr}` : JSON.stringify(output);
}
