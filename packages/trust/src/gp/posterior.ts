import { type Belief, type Site, siteFor } from "./probit.ts";

/** A point's prior, and its prior covariance with each answer so far. */
export interface Prior extends Belief {
  covariances: Float64Array;
}

/** An answer, with the site that stands for it. */
export interface Observation extends Site {
  approved: boolean;
}

const mostRevisions = 6;
const settled = 0.05;

/** A Gaussian-process classifier over a few hundred answers, by expectation propagation. Every step is O(n²). */
export class Posterior {
  readonly #observations: Observation[] = [];
  /** The lower triangle of (K + site noise)⁻¹, row by row. */
  readonly #inverse: Float64Array;
  /** That inverse, times the sites' targets less their prior means. */
  readonly #weights: Float64Array;

  constructor(capacity: number) {
    this.#inverse = new Float64Array((capacity * (capacity + 1)) / 2);
    this.#weights = new Float64Array(capacity);
  }

  predict(prior: Prior): Belief {
    return this.#condition(prior, this.#solve(prior.covariances));
  }

  /** Takes in an answer whose site is known. `revise` will update that site in place. */
  add(prior: Prior, observation: Observation): void {
    const solved = this.#solve(prior.covariances);
    const { mean, variance } = this.#condition(prior, solved);
    solved[this.#observations.length] = -1;
    this.#observations.push(observation);
    const precision = 1 / (variance + observation.noise);
    this.#addOuter(solved, precision, precision * (mean - observation.target));
  }

  /** Refits the sites that later answers have put most out of date. */
  revise(): void {
    for (let round = 0; round < mostRevisions; round++) {
      let worst: { index: number; site: Site } | undefined;
      let largest = settled;
      for (const [index, observation] of this.#observations.entries()) {
        const cavity = this.#cavity(index, observation);
        const site = siteFor(cavity, observation.approved);
        const change = distance(cavity, observation, site);
        if (change > largest) [largest, worst] = [change, { index, site }];
      }
      if (!worst) return;
      this.#replace(worst.index, worst.site);
    }
  }

  #cavity(index: number, { target, noise }: Site): Belief {
    const total = 1 / this.#entry(index, index);
    return { mean: target - (this.#weights[index] as number) * total, variance: Math.max(total - noise, 1e-9) };
  }

  #replace(index: number, site: Site): void {
    const observation = this.#observations[index] as Observation;
    const column = Float64Array.from(this.#observations, (_, other) => this.#entry(index, other));
    const diagonal = this.#entry(index, index);
    const widening = site.noise - observation.noise;
    const shift = site.target - observation.target;
    const scale = -widening / (1 + widening * diagonal);
    this.#addOuter(column, scale, shift + scale * ((this.#weights[index] as number) + shift * diagonal));
    Object.assign(observation, site);
  }

  #entry(row: number, column: number): number {
    return row < column ? this.#entry(column, row) : (this.#inverse[(row * (row + 1)) / 2 + column] as number);
  }

  #condition({ mean, variance, covariances }: Prior, solved: Float64Array): Belief {
    let [shift, explained] = [0, 0];
    for (let index = 0; index < this.#observations.length; index++) {
      shift += (covariances[index] as number) * (this.#weights[index] as number);
      explained += (covariances[index] as number) * (solved[index] as number);
    }
    return { mean: mean + shift, variance: Math.max(variance - explained, 0) };
  }

  /** The inverse times `vector`, with room for one more entry. */
  #solve(vector: Float64Array): Float64Array {
    const size = this.#observations.length;
    const inverse = this.#inverse;
    const result = new Float64Array(size + 1);
    for (let row = 0, at = 0; row < size; row++) {
      const factor = vector[row] as number;
      let sum = 0;
      for (let column = 0; column < row; column++) {
        const entry = inverse[at++] as number;
        sum += entry * (vector[column] as number);
        result[column] = (result[column] as number) + entry * factor;
      }
      result[row] = sum + (inverse[at++] as number) * factor;
    }
    return result;
  }

  /** Adds `scale · vector · vectorᵀ` to the inverse, and `step · vector` to the weights. */
  #addOuter(vector: Float64Array, scale: number, step: number): void {
    const size = this.#observations.length;
    const inverse = this.#inverse;
    for (let row = 0, at = 0; row < size; row++) {
      const factor = scale * (vector[row] as number);
      for (let column = 0; column <= row; column++, at++) {
        inverse[at] = (inverse[at] as number) + factor * (vector[column] as number);
      }
      this.#weights[row] = (this.#weights[row] as number) + step * (vector[row] as number);
    }
  }
}

/** How differently two sites would leave the same belief, in its standard deviations. */
function distance({ mean, variance }: Belief, a: Site, b: Site): number {
  const [gainA, gainB] = [variance / (variance + a.noise), variance / (variance + b.noise)];
  return (
    Math.abs(gainA * (a.target - mean) - gainB * (b.target - mean)) / Math.sqrt(variance) + Math.abs(gainA - gainB)
  );
}
