/** A belief ρ about which of a task's options are open. Each option is one two-level unit. */
export interface Belief {
  readonly options: readonly string[];
  /** S(ρ) = −Tr ρ ln ρ. */
  entropy(): number;
  chanceOf(option: string): number;
  /** The belief about the other options, once this one is seen to be open or closed. */
  given(option: string, isOpen: boolean): Belief;
  /** The belief about the other options, with this one traced out. */
  without(option: string): Belief;
}

/** Whether each option that an episode tried was open. */
export type Trajectory = Readonly<Record<string, boolean>>;

/** −Σ p ln p. */
export function entropyOf(probabilities: readonly number[]): number {
  return probabilities.reduce((sum, p) => (p > 0 ? sum - p * Math.log(p) : sum), 0);
}

/** The share of `outcomes` that are true, by Laplace's rule: never 0 or 1, and a half without evidence. */
export function shareTrue(outcomes: readonly (boolean | undefined)[]): number {
  const known = outcomes.filter((outcome) => outcome !== undefined);
  return (known.filter(Boolean).length + 1) / (known.length + 2);
}
