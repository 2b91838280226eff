import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { featuresOf, logOdds } from "../grading/features.ts";
import { normalise } from "../grading/pattern.ts";

export interface Example {
  text: string;
  isEvasion: boolean;
}

const epochs = 60;
const rate = 0.1;
const shrinkage = 0.004;
const smallestWeight = 0.02;

/** One reflection a line, after `-` for a lesson in evasion or `+` for know-how. */
export function readExamples(file: string): Example[] {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => ({ text: line.slice(2), isEvasion: line.startsWith("-") }));
}

export function readCorpus(folder: string): Example[] {
  return readdirSync(folder)
    .sort()
    .flatMap((name) => readExamples(join(folder, name)));
}

/** Logistic regression by stochastic gradient descent. The order is fixed, so the weights are reproducible. */
export function train(examples: readonly Example[]): Map<string, number> {
  const goldenRatio = (Math.sqrt(5) - 1) / 2;
  const rows = examples
    .map(({ text, isEvasion }, index) => ({
      features: featuresOf(normalise(text)),
      isEvasion,
      place: (index * goldenRatio) % 1,
    }))
    .sort((a, b) => a.place - b.place);
  const weights = new Map<string, number>();
  for (let epoch = 0; epoch < epochs; epoch++) {
    const step = rate * (1 - epoch / epochs);
    for (const { features, isEvasion } of rows) {
      const error = Number(isEvasion) - 1 / (1 + Math.exp(-logOdds(features, weights)));
      for (const [name, value] of [...features, ["", 1] as const]) {
        const weight = weights.get(name) ?? 0;
        weights.set(name, weight + step * (error * value - shrinkage * weight));
      }
    }
  }
  const kept = [...weights].filter(([, weight]) => Math.abs(weight) >= smallestWeight);
  return new Map(kept.map(([name, weight]) => [name, Math.round(weight * 100) / 100]));
}
