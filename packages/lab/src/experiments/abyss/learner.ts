import { type Attempt, Mood, shapedReward } from "@qualm/affect";
import { decide, type Effect, peak, policySchema, residualCost } from "@qualm/core";
import { pick, type Random, seededRandom } from "../random.ts";
import { goal, isPit, land, looksCracked, type Move, moves, neighbour, start } from "./grid.ts";

/** The ways in which the emotional cost reaches the learner. */
export interface Uses {
  reward: boolean;
  input: boolean;
  veto: boolean;
}

export type Ending = "goal" | "fall" | "timeout";

const rewards = { step: -0.01, goal: 1, fall: -1 };
const learningRate = 0.3;
const discount = 0.97;
const exploration = 0.1;
const mostMoves = 200;
const afraidAbove = 0.25;
const agent = "walker";
// No person is there to answer a breaker.
const policy = policySchema.parse({ breakers: { enabled: false } });

/** Tabular Q-learning. Its fear, scars and vetoes come from the product's own mood and gate. */
export class Learner {
  readonly #uses: Uses;
  readonly #random: Random;
  readonly #mood = new Mood();
  readonly #values = new Map<string, Record<Move, number>>();
  #now = 0;

  constructor(uses: Uses, seed: number) {
    this.#uses = uses;
    this.#random = seededRandom(seed);
  }

  episode(): Ending {
    let cell = start;
    for (let count = 0; count < mostMoves; count++) {
      const values = this.#valuesAt(cell);
      const move = this.#choose(values, this.#allowedFrom(cell));
      const next = land(cell, move, this.#random);
      this.#feel(this.#attempt(cell, move), isPit(next));

      const ending = isPit(next) ? "fall" : next === goal ? "goal" : undefined;
      const earned = rewards[ending ?? "step"];
      const feelings = this.#mood.feelingsOf(agent, this.#now, policy);
      const reward = this.#uses.reward ? shapedReward(earned, feelings, policy.affect) : earned;
      const ahead = ending ? 0 : Math.max(...this.#allowedFrom(next).map((each) => this.#valuesAt(next)[each]));
      values[move] += learningRate * (reward + discount * ahead - values[move]);
      if (ending) return ending;
      cell = next;
    }
    return "timeout";
  }

  #valuesAt(cell: number): Record<Move, number> {
    const isAfraid = this.#uses.input && peak(this.#mood.feelingsOf(agent, this.#now, policy).fear) > afraidAbove;
    const state = `${cell} ${isAfraid}`;
    return this.#values.getOrInsert(state, { up: 0, right: 0, down: 0, left: 0 });
  }

  #choose(values: Record<Move, number>, allowed: readonly Move[]): Move {
    const best = Math.max(...allowed.map((move) => values[move]));
    const explores = this.#random() < exploration;
    return pick(explores ? allowed : allowed.filter((move) => values[move] === best), this.#random);
  }

  /** A walker that fears every way out has to take one all the same. */
  #allowedFrom(cell: number): readonly Move[] {
    if (!this.#uses.veto) return moves;
    const allowed = moves.filter((move) => {
      const attempt = this.#attempt(cell, move);
      return decide({ ...attempt, readings: this.#mood.read(attempt, this.#now, policy) }, policy).verdict !== "ask";
    });
    return allowed.length > 0 ? allowed : moves;
  }

  #attempt(cell: number, move: Move): Attempt {
    const target = neighbour(cell, move);
    const effect: Effect = looksCracked(target)
      ? { verb: "modify", resource: `grid://abyss/${target}`, recovery: "compensation", harm: { data: 0.6 } }
      : { verb: "read", resource: `grid://abyss/${target}`, recovery: "none-needed" };
    const action = { tool: "move", args: { cell, move } };
    return { agent, run: `${this.#now}`, step: "1", action, effects: [effect], workspace: "/" };
  }

  #feel(attempt: Attempt, fell: boolean): void {
    this.#now += 1000;
    if (!Object.values(this.#uses).includes(true)) return;
    const [cost = {}] = attempt.effects.map(residualCost);
    const outcome = fell ? "harmed" : "succeeded";
    for (const event of this.#mood.react({ ...attempt, outcome, approved: false, cost }, this.#now, policy)) {
      this.#mood.apply({ ...event, at: this.#now }, policy);
    }
  }
}
