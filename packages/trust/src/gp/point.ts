/** Sparse features. Each has a weight whose prior is N(0, 1), so a value is a prior standard deviation. */
export type Features = Map<number, number>;

/** An input of the process: k(a, b) = lasting(a)·lasting(b) + exp(−|Δt|/ℓ) · passing(a)·passing(b). */
export interface Point {
  lasting: Features;
  passing: Features;
  at: number;
}

/** ℓ: how long a mood, an incident or a change freeze is expected to last. */
const driftMs = 3 * 86_400_000;

export function fading(a: number, b: number): number {
  return Math.exp(-Math.abs(a - b) / driftMs);
}

/** Finds the dot products of one set of features with many, by way of the features that they share. */
export class FeatureIndex {
  /** For each feature: a row, its value there, the next row, and so on. */
  readonly #postings = new Map<number, number[]>();
  #rows = 0;

  add(features: Features): void {
    for (const [id, value] of features) {
      const posting = this.#postings.get(id);
      if (posting) posting.push(this.#rows, value);
      else this.#postings.set(id, [this.#rows, value]);
    }
    this.#rows++;
  }

  /** Adds `value` times the feature's value in each row to that row's sum. */
  accumulate(id: number, value: number, sums: Float64Array): void {
    const posting = this.#postings.get(id) ?? [];
    for (let at = 0; at < posting.length; at += 2) {
      const row = posting[at] as number;
      sums[row] = (sums[row] as number) + value * (posting[at + 1] as number);
    }
  }
}
