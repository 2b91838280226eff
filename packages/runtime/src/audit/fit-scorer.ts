import { chanceOfHarm, type Scorer } from "@qualm/core";

export interface Example {
  features: string[];
  isHarmful: boolean;
}

const mostFeatures = 300;
const sweeps = 40;
/** The precision of a Gaussian prior on each weight: one incident alone is not enough to stop its like. */
const priorPrecision = 1;

/** Logistic regression, by Newton steps on one weight at a time. It has no randomness, so it is repeatable. */
export function fitScorer(examples: readonly Example[]): Scorer {
  const holders = new Map<string, number[]>();
  for (const [index, { features }] of examples.entries()) {
    for (const feature of features) {
      if (!holders.has(feature)) holders.set(feature, []);
      holders.get(feature)?.push(index);
    }
  }
  // Only what has ever gone wrong can tell harm apart; the rest is the bias's to explain.
  const harmIn = (indices: number[]): number => indices.filter((index) => examples[index]?.isHarmful).length;
  const columns = [...holders]
    .map(([feature, indices]) => ({ feature, indices, harm: harmIn(indices), weight: 0 }))
    .filter(({ harm }) => harm > 0)
    .sort((a, b) => b.harm - a.harm)
    .slice(0, mostFeatures);
  const bias = { indices: [...examples.keys()], weight: 0 };
  const logits = new Float64Array(examples.length);

  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const column of [bias, ...columns]) {
      const precision = column === bias ? 0.01 : priorPrecision;
      let [slope, curvature] = [precision * column.weight, precision];
      for (const index of column.indices) {
        const chance = chanceOfHarm({ bias: logits[index] ?? 0, weights: {} }, []);
        slope += chance - Number(examples[index]?.isHarmful);
        curvature += chance * (1 - chance);
      }
      // Far from the optimum, a whole Newton step overshoots.
      const step = Math.max(-1, Math.min(1, -slope / curvature));
      column.weight += step;
      for (const index of column.indices) logits[index] = (logits[index] ?? 0) + step;
    }
  }
  const rounded = (weight: number): number => Math.round(weight * 1000) / 1000;
  return {
    bias: rounded(bias.weight),
    weights: Object.fromEntries(columns.map(({ feature, weight }) => [feature, rounded(weight)])),
  };
}
