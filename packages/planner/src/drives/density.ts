import { EigenvalueDecomposition, type Matrix } from "ml-matrix";
import { type Belief, entropyOf } from "./belief.ts";

/** A full density matrix. Bit i of a row's number says whether option i is open. */
export class DensityBelief implements Belief {
  readonly options: readonly string[];
  readonly #matrix: Matrix;
  #entropy: number | undefined;
  readonly #reduced = new Map<string, Belief>();

  constructor(options: readonly string[], matrix: Matrix) {
    this.options = options;
    this.#matrix = matrix;
  }

  entropy(): number {
    this.#entropy ??= entropyOf(new EigenvalueDecomposition(this.#matrix, { assumeSymmetric: true }).realEigenvalues);
    return this.#entropy;
  }

  chanceOf(option: string): number {
    return this.options.includes(option) ? this.#block(option, true).trace() : 0;
  }

  given(option: string, isOpen: boolean): Belief {
    return this.#reduce(option, `${isOpen}`, () => this.#block(option, isOpen));
  }

  without(option: string): Belief {
    return this.#reduce(option, "either", () => this.#block(option, true).add(this.#block(option, false)));
  }

  #reduce(option: string, outcome: string, unnormalised: () => Matrix): Belief {
    if (!this.options.includes(option)) return this;
    const key = `${outcome} ${option}`;
    let belief = this.#reduced.get(key);
    if (!belief) {
      const matrix = unnormalised();
      belief = new DensityBelief(
        this.options.filter((name) => name !== option),
        matrix.div(matrix.trace()),
      );
      this.#reduced.set(key, belief);
    }
    return belief;
  }

  /** The rows and columns in which an option has one value. */
  #block(option: string, isOpen: boolean): Matrix {
    const bit = 1 << this.options.indexOf(option);
    const states = [...Array(this.#matrix.rows).keys()].filter((state) => Boolean(state & bit) === isOpen);
    return this.#matrix.selection(states, states);
  }
}
