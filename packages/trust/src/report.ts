import { formatDuration, type TrustSettings } from "@qualm/core";
import { upperBound } from "./binomial-bound.ts";
import type { Counts, Tally } from "./tally.ts";

/** A rate is null where there is nothing to measure it on. */
export interface Period extends Counts {
  /** The share of decisions that needed no person. */
  autonomy: number | null;
  /** The share of answers that the model foresaw. It is asked the hard ones, so this understates it. */
  accuracy: number | null;
  /** The share of runs that completed. */
  taskSuccess: number | null;
}

export interface TrustReport extends Period {
  /** The share of spot-checked allows that a person rejected, and its one-sided 95% upper bound. */
  wrongAllowRate: number | null;
  wrongAllowBound: number;
  days: (Period & { day: string })[];
  warnings: string[];
}

const fatigueLookBackMs = 7 * 86_400_000;
const fewestHasty = 5;
const hastyShare = 0.25;

export function reportOn(tally: Tally, now: number, settings: TrustSettings): TrustReport {
  const total = tally.total();
  const days = [...tally.days].map(([day, counts]) => ({ day, ...periodOf(counts) }));
  const recent = days.filter(({ day }) => Date.parse(day) > now - fatigueLookBackMs);
  return {
    ...periodOf(total),
    wrongAllowRate: share(total.wrongAllows, total.spotChecks),
    wrongAllowBound: upperBound(total.wrongAllows, total.spotChecks),
    days,
    warnings: recent.flatMap((day) => fatigueOn(day, settings)),
  };
}

function periodOf(counts: Counts): Period {
  const automatic = counts.allowed + counts.refused;
  return {
    ...counts,
    autonomy: share(automatic, automatic + counts.questions),
    accuracy: share(counts.right, counts.predicted),
    taskSuccess: share(counts.completed, counts.runs),
  };
}

function fatigueOn({ day, questions, hasty }: Counts & { day: string }, { fatigue }: TrustSettings): string[] {
  const warnings: string[] = [];
  if (questions > fatigue.questionsPerDay) {
    warnings.push(`Approval fatigue: ${questions} questions on ${day}, over the limit of ${fatigue.questionsPerDay}.`);
  }
  if (hasty >= fewestHasty && hasty >= questions * hastyShare) {
    const limit = formatDuration(fatigue.quickestAnswer);
    warnings.push(
      `Approval fatigue: ${hasty} of ${questions} answers on ${day} came within ${limit}, too soon to have been read.`,
    );
  }
  return warnings;
}

function share(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}
