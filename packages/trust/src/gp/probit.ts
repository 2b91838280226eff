/** A normal distribution over the hidden preference f. */
export interface Belief {
  mean: number;
  variance: number;
}

/** An answer's likelihood, approximated as a noisy measurement of f: expectation propagation's site. */
export interface Site {
  target: number;
  noise: number;
}

/** Φ, through Numerical Recipes' Chebyshev fit of erfc, whose relative error stays below 1.2e-7 in the tails too. */
export function normalCdf(z: number): number {
  const x = Math.abs(z) / Math.SQRT2;
  const t = 1 / (1 + x / 2);
  const tail = (t / 2) * Math.exp(-x * x + erfcFit.reduceRight((sum, coefficient) => sum * t + coefficient, 0));
  return z > 0 ? 1 - tail : tail;
}

const erfcFit = [
  -1.26551223, 1.00002368, 0.37409196, 0.09678418, -0.18628806, 0.27886807, -1.13520398, 1.48851587, -0.82215223,
  0.17087277,
];

export function approvalProbability({ mean, variance }: Belief): number {
  return normalCdf(mean / Math.sqrt(1 + variance));
}

/** People press the wrong key now and then. Without this, one slip would outweigh any number of answers. */
export const slipRate = 0.01;
const leastShrinkage = 1e-3;

/** The site that moves `cavity`, the belief without this answer, to the moments of the belief with it. */
export function siteFor(cavity: Belief, approved: boolean): Site {
  const sign = approved ? 1 : -1;
  const spread = Math.sqrt(1 + cavity.variance);
  const z = (sign * cavity.mean) / spread;
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  const ratio = ((1 - 2 * slipRate) * density) / (slipRate + (1 - 2 * slipRate) * normalCdf(z));
  // A likely slip would widen the belief, which no measurement can. It then moves only the mean.
  const curvature = Math.max(ratio * (z + ratio), leastShrinkage) / spread ** 2;
  return { target: cavity.mean + (sign * ratio) / spread / curvature, noise: 1 / curvature - cavity.variance };
}
