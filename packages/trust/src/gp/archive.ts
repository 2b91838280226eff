import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { Recent } from "../recent.ts";
import type { Features } from "./point.ts";
import type { Belief, Site } from "./probit.ts";

const mostWeights = 60_000;
const unknown: Belief = { mean: 0, variance: 1 };
/** No weight becomes so certain that new answers can't move it. */
const leastVariance = 0.002;
const bytesPerWeight = 12;

/** An answer that leaves the window, with its prior mean and its prior covariances up to and including itself. */
export interface Retired extends Site {
  features: Features;
  mean: number;
  covariances: number[];
}

/** What old answers taught, as an independent belief about each feature's weight. It is the window's prior. */
export class Archive {
  readonly #weights = new Recent<number, Belief>(mostWeights);

  constructor(packed = "") {
    const bytes = Buffer.from(packed, "base64");
    for (let at = 0; at < bytes.length; at += bytesPerWeight) {
      this.#weights.set(bytes.readInt32LE(at), {
        mean: bytes.readFloatLE(at + 4),
        variance: bytes.readFloatLE(at + 8),
      });
    }
  }

  weight(id: number): Belief {
    return this.#weights.get(id) ?? unknown;
  }

  /** Conditions the weights on the answers jointly and exactly, then drops the correlations between them. */
  absorb(answers: readonly Retired[]): void {
    const covariance = Matrix.diag(answers.map(({ noise }) => noise));
    const uses = new Map<number, [row: number, value: number][]>();
    for (const [row, { covariances, features }] of answers.entries()) {
      for (const [column, value] of covariances.entries()) {
        const entry = covariance.get(row, column) + value;
        covariance.set(row, column, entry).set(column, row, entry);
      }
      for (const [id, value] of features) uses.getOrInsert(id, []).push([row, value]);
    }
    const inverse = new CholeskyDecomposition(covariance).solve(Matrix.eye(answers.length));
    const pull = inverse.mmul(Matrix.columnVector(answers.map(({ target, mean }) => target - mean)));

    for (const [id, rows] of uses) {
      let [shift, information] = [0, 0];
      for (const [row, value] of rows) {
        shift += value * pull.get(row, 0);
        for (const [column, other] of rows) information += value * other * inverse.get(row, column);
      }
      const { mean, variance } = this.weight(id);
      // Rounded as `pack` rounds, so that a restored model equals one that never stopped.
      this.#weights.set(id, {
        mean: Math.fround(mean + variance * shift),
        variance: Math.fround(Math.max(variance - variance ** 2 * information, leastVariance)),
      });
    }
  }

  pack(): string {
    const bytes = Buffer.alloc(this.#weights.size * bytesPerWeight);
    let at = 0;
    for (const [id, { mean, variance }] of this.#weights) {
      at = bytes.writeFloatLE(variance, bytes.writeFloatLE(mean, bytes.writeInt32LE(id, at)));
    }
    return bytes.toString("base64");
  }
}
