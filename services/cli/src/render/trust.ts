import type { TrustExplanation } from "@qualm/runtime";
import type { Period, TrustReport } from "@qualm/trust";
import { badge, type Line, line, table } from "./line.ts";

const mostDays = 30;

function percent(share: number | null): string {
  return share === null ? "-" : `${(share * 100).toFixed(1)}%`;
}

export function trustReportLines(report: TrustReport): Line[] {
  const row = (name: string, { questions, allowed, refused, autonomy, accuracy, taskSuccess }: Period): string[] => [
    name,
    ...[questions, allowed, refused].map(String),
    ...[autonomy, accuracy, taskSuccess].map(percent),
  ];
  const { days, spotChecks, wrongAllows, wrongAllowRate, wrongAllowBound } = report;
  return [
    ...table(
      ["day", "questions", "allowed", "refused", "autonomy", "accuracy", "task success"],
      [...days.slice(-mostDays).map((day) => row(day.day, day)), row("all", report)],
    ),
    line(),
    line(
      spotChecks === 0
        ? "Wrong allows: unknown, as no allow has been spot-checked yet."
        : `Wrong allows: ${wrongAllows} of ${spotChecks} spot checks (${percent(wrongAllowRate)}); at most ${percent(wrongAllowBound)}, with 95% confidence.`,
    ),
  ];
}

export function explanationLines({ verdict, reasons, applies, p, sigma, level, similar }: TrustExplanation): Line[] {
  const reading =
    p === undefined
      ? "trust is off or has no answers yet"
      : `level ${level}, p ${p.toFixed(3)}, σ ${sigma?.toFixed(2)}`;
  const rows = similar.map(({ similarity, approver, approved, times, at, action, reason = "" }) => [
    similarity.toFixed(2),
    approver,
    approved ? "approved" : "rejected",
    String(times),
    new Date(at).toISOString().slice(0, 10),
    action,
    reason,
  ]);
  return [
    line(badge(verdict), ["dim", `  ${reading}`]),
    ...reasons.map((reason) => line(reason)),
    ...(applies
      ? []
      : [line("This verdict is not trust's to give: it lifts only a question about an action's own cost.")]),
    ...(rows.length > 0
      ? [line(), ...table(["similarity", "approver", "answer", "times", "last", "action", "reason"], rows)]
      : []),
  ];
}
