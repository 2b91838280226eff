import { type Belief, entropyOf, shareTrue, type Trajectory } from "./belief.ts";

/** A product state: each option is open with its own chance, whatever the others are. */
export class ReliabilityBelief implements Belief {
  readonly options: readonly string[];
  readonly #chances: ReadonlyMap<string, number>;

  constructor(chances: Iterable<readonly [string, number]>) {
    this.#chances = new Map(chances);
    this.options = [...this.#chances.keys()];
  }

  entropy(): number {
    return entropyOf([...this.#chances.values()].flatMap((chance) => [chance, 1 - chance]));
  }

  chanceOf(option: string): number {
    return this.#chances.get(option) ?? 0;
  }

  given(option: string): Belief {
    return this.without(option);
  }

  without(option: string): Belief {
    return new ReliabilityBelief([...this.#chances].filter(([name]) => name !== option));
  }
}

export function reliabilityBelief(options: readonly string[], trajectories: readonly Trajectory[]): Belief {
  return new ReliabilityBelief(options.map((option) => [option, shareTrue(trajectories.map((each) => each[option]))]));
}
