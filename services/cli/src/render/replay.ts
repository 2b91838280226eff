import { type Cost, peak } from "@qualm/core";
import type { Consequence, ReplayedDecision, ReplayReport, StateAt } from "@qualm/runtime";
import { badge, type Line, line } from "./line.ts";
import { entryLine } from "./log.ts";

const wordsFor: Record<Consequence, string> = {
  caught: "would have stopped what was rejected or did harm",
  needless: "would have needlessly interrupted",
  missed: "would have let through what was denied, rejected or did harm",
  spared: "would have spared a question",
};

export function replayReportLines(report: ReplayReport): Line[] {
  const { decisions, changed, all = changed, totals, uncertain = [], readingsAsLogged } = report;
  const count = totals?.changed ?? changed.length;
  const namesRuns = !report.all || all.some(({ run }) => run !== all[0]?.run);
  return [
    ...all.flatMap((decision, index) => [
      ...(namesRuns && decision.run !== all[index - 1]?.run
        ? [line(["bold", `Run ${decision.run}`], ` by ${decision.agent}, ${decision.at}`)]
        : []),
      ...decisionLines(decision),
    ]),
    ...uncertain.map(({ run, step, was, dependsOn }) =>
      line(
        ["yellow", "Can't be recomputed"],
        `: the ${was} of step ${step} in run ${run}. A redacted or erased value is read by ${dependsOn.join(", ")}.`,
      ),
    ),
    line(
      `Verdicts decided again: ${decisions - uncertain.length}. Changed: ${count}.`,
      count > changed.length ? " Raise --limit to list them all." : "",
    ),
    ...Object.entries(wordsFor).flatMap(([consequence, words]) => {
      const number = totals?.[consequence as Consequence];
      return number ? line(`  ${number} ${words}`) : [];
    }),
    ...(readingsAsLogged
      ? [line("Affect and breakers stand as logged: other settings for them take an export of the whole log.")]
      : []),
  ];
}

function decisionLines({ step, action, was, now, reasons, consequence, diverges }: ReplayedDecision): Line[] {
  const number = `${step.padStart(3)} `;
  if (was === now) return [line(["dim", number], badge(was, 18), action)];
  const remarks = [
    ...reasons,
    consequence && `That ${wordsFor[consequence]}.`,
    diverges === "here" && "The run would have diverged here.",
    diverges === "earlier" && "The run might not have come this far.",
  ];
  return [
    line(["dim", number], badge(was, 8), "→ ", badge(now, 8), action),
    ...remarks.flatMap((remark) => (remark ? line(" ".repeat(22), ["dim", remark]) : [])),
  ];
}

export function costText(cost: Cost): string {
  return peak(cost) === 0
    ? "none"
    : Object.entries(cost)
        .map((entry) => entry.join(" "))
        .join(", ");
}

export function stateLines({ event, run, fleet }: StateAt): Line[] {
  const lines = [entryLine(event)];
  if (run) {
    lines.push(line(["bold", `Run ${run.run}`], ` by ${run.agent} was `, badge(run.status)));
    for (const { id, status, verdict = "", action } of run.steps) {
      lines.push(line(["dim", `${id.padStart(3)} `], badge(status, 10), badge(verdict, 8), action));
    }
  }
  if (!fleet) return lines;
  return [
    ...lines,
    line(
      ["bold", "The fleet"],
      ` was under policy version ${fleet.policy}`,
      fleet.onTrial ? `, with ${fleet.onTrial} on trial` : "",
    ),
    ...fleet.feelings.map(({ agent, fear, frustration, regret }) =>
      line(`  ${agent}: fear ${costText(fear)}; frustration ${frustration}; regret ${regret}`),
    ),
    ...fleet.scars.map(({ id, story }) => line(`  ${id}: ${story}`)),
    ...fleet.breakers.map(({ breaker, state, reason }) => line(`  Breaker ${breaker} was ${state}: ${reason}`)),
    ...fleet.grants.map(({ id, verbs, resource }) => line(`  ${id}: ${verbs.join(", ")} on ${resource}`)),
  ];
}
