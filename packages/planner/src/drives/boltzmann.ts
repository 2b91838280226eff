import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { type Belief, shareTrue, type Trajectory } from "./belief.ts";
import { DensityBelief } from "./density.ts";

/** The matrix has 2ⁿ rows, and each step of training takes its eigenvalues. */
export const mostUnits = 5;

const transverseField = 0.5;
const trainingSteps = 150;
const learningRate = 0.3;

/** A term of the Hamiltonian: a bias on one unit, or a coupling of two. */
export interface Term {
  units: number[];
  weight: number;
}

/** ρ = e^(−H)/Z, for H = −Σ weight·σᶻ(…σᶻ) − Γ·Σ σˣ, where σᶻ is +1 for an open option. */
export function thermalState(size: number, terms: readonly Term[], field: number): Matrix {
  const minusH = Matrix.zeros(2 ** size, 2 ** size);
  for (let state = 0; state < minusH.rows; state++) {
    minusH.set(
      state,
      state,
      terms.reduce((sum, { units, weight }) => sum + weight * spinOf(units, state), 0),
    );
    for (let unit = 0; unit < size; unit++) minusH.set(state, state ^ (1 << unit), field);
  }
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(minusH, { assumeSymmetric: true });
  const greatest = Math.max(...realEigenvalues);
  const weighted = eigenvectorMatrix.clone().mulRowVector(realEigenvalues.map((value) => Math.exp(value - greatest)));
  const state = weighted.mmul(eigenvectorMatrix.transpose());
  return state.div(state.trace());
}

/**
 * A quantum Boltzmann machine, simulated. The gradient of the relative entropy from the data is the data's mean of each
 * term less the model's, so training matches how often each option is open and how often each pair agrees.
 */
export function boltzmannBelief(options: readonly string[], trajectories: readonly Trajectory[]): Belief {
  if (options.length > mostUnits) throw new RangeError(`A Boltzmann belief has at most ${mostUnits} options.`);
  const units = [...options.keys()];
  const seen = (unit: number): (boolean | undefined)[] => trajectories.map((each) => each[options[unit] ?? ""]);
  const biases = units.map((unit) => ({ units: [unit], outcomes: seen(unit) }));
  const couplings = units.flatMap((a) =>
    units.slice(0, a).map((b) => ({ units: [a, b], outcomes: agreements(seen(a), seen(b)) })),
  );
  // A pair that was never seen together stays uncoupled.
  const terms = [...biases, ...couplings.filter(({ outcomes }) => outcomes.length > 0)].map((term) => ({
    units: term.units,
    weight: 0,
    target: 2 * shareTrue(term.outcomes) - 1,
  }));

  for (let step = 0; step < trainingSteps; step++) {
    const chances = thermalState(options.length, terms, transverseField).diag();
    for (const term of terms) {
      const mean = chances.reduce((sum, chance, state) => sum + chance * spinOf(term.units, state), 0);
      term.weight += (learningRate / Math.sqrt(options.length)) * (term.target - mean);
    }
  }
  return new DensityBelief(options, thermalState(options.length, terms, transverseField));
}

function agreements(first: readonly (boolean | undefined)[], second: readonly (boolean | undefined)[]): boolean[] {
  return first.flatMap((value, index) =>
    value === undefined || second[index] === undefined ? [] : value === second[index],
  );
}

function spinOf(units: readonly number[], state: number): number {
  return units.reduce((product, unit) => (state & (1 << unit) ? product : -product), 1);
}
