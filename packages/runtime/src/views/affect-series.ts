import { feelingsAt } from "@qualm/affect";
import { type AffectSettings, peak } from "@qualm/core";
import type { AgentActivity } from "./activity.ts";

export const feelingNames = ["fear", "frustration", "regret"] as const;

/** At each time, the highest level since the time before, so that no brief fright is missed. Null where unknown. */
export type AffectSeries = Record<(typeof feelingNames)[number], (number | null)[]>;

export function affectSeries(
  { tempers, isCutShort }: Pick<AgentActivity, "tempers" | "isCutShort">,
  times: readonly number[],
  settings: AffectSettings,
): AffectSeries {
  const series: AffectSeries = { fear: [], frustration: [], regret: [] };
  let next = 0;
  for (const [index, time] of times.entries()) {
    const since = times[index - 1] ?? time;
    const first = next;
    while ((tempers[next]?.at ?? Number.POSITIVE_INFINITY) <= time) next++;
    const isKnown = next > 0 || !isCutShort;
    // Most agents are calm most of the time, and only a new experience ends that.
    const staysCalm = index > 0 && next === first && feelingNames.every((name) => !series[name].at(-1));
    const fresh = tempers.slice(first, next).filter(({ at }) => at > since);
    const levels = staysCalm
      ? []
      : [
          feelingsAt(tempers[next - 1], time, settings),
          ...fresh.map((temper) => feelingsAt(temper, temper.at, settings)),
        ];
    for (const name of feelingNames) {
      const highest = levels.reduce((top, level) => Math.max(top, name === "fear" ? peak(level.fear) : level[name]), 0);
      series[name].push(isKnown ? highest : null);
    }
  }
  return series;
}

/** The highest of several agents' levels. */
export function highestOf(all: readonly AffectSeries[], length: number): AffectSeries {
  const highest = (name: keyof AffectSeries): number[] =>
    Array.from({ length }, (_, index) => all.reduce((top, series) => Math.max(top, series[name][index] ?? 0), 0));
  return { fear: highest("fear"), frustration: highest("frustration"), regret: highest("regret") };
}
