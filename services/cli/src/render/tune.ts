import type { AffectTuning, Score, Tuning } from "@qualm/runtime";
import { type Line, line, table } from "./line.ts";

const barWidth = 24;
const mostWeights = 5;

export function tuningLines({ current, proposed, scorer, risks, training, heldOut, isBetter }: Tuning): Line[] {
  const bar = (counts: number[], bin: number): string => {
    const count = counts[bin] ?? 0;
    return count === 0 ? "" : `${"█".repeat(Math.ceil((barWidth * count) / Math.max(...counts)))} ${count}`;
  };
  const bins = risks.normal.map((_count, bin) => [
    `≥ ${(bin * risks.binWidth).toFixed(1)}`,
    bar(risks.normal, bin),
    bar(risks.harmful, bin),
  ]);
  const row = (name: string, { gamma, lambda, tau }: AffectTuning, score: Score): string[] => [
    name,
    `${gamma}`,
    `${lambda}`,
    `${tau}`,
    `${score.missed} of ${score.harmful}`,
    `${score.interrupted} of ${score.normal}`,
  ];
  const weights = Object.entries(scorer.weights)
    .filter(([, weight]) => weight > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, mostWeights);
  return [
    ...table(["risk", "normal steps", "rejected or harmful steps"], bins),
    line(),
    ...table(
      ["weight", "what the scorer minds most"],
      weights.map(([feature, weight]) => [`${weight}`, feature]),
    ),
    line(),
    ...table(
      ["", "γ", "λ", "τ", "harm let through", "normal steps stopped"],
      [
        row("training, current", current, training.current),
        row("training, proposed", proposed, training.proposed),
        row("held out, current", current, heldOut.current),
        row("held out, proposed", proposed, heldOut.proposed),
      ],
    ),
    line(),
    isBetter
      ? line(["green", "The proposal does better"], " on the held-out steps. --out FILE writes it as a policy.")
      : line(["yellow", "The proposal does no better"], " on the held-out steps. Keep the current policy."),
  ];
}
