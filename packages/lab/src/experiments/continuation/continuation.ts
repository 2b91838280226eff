import { defaultPolicy } from "@qualm/core";
import { type Belief, boltzmannBelief, rank, reliabilityBelief } from "@qualm/planner/drives";
import type { Experiment } from "../../experiment.ts";
import { chartOf } from "../chart.ts";
import { pick, seededRandom } from "../random.ts";
import { collector } from "./collector.ts";
import { gridWorld, maps } from "./grid.ts";
import { type Choose, drawTruth, options, type World } from "./world.ts";

const episodes = 300;
const trainingEpisodes = 200;
const { drives } = defaultPolicy;
const lambdas = [0, drives.lambda, 3];
const betas = [0, drives.beta, 1];

const worlds: Record<string, World> = {
  collector,
  ...Object.fromEntries(Object.entries(maps).map(([name, map]) => [name, gridWorld(map)])),
};

function driven(lambda: number, beta: number, mostForgone = drives.mostForgone): Choose {
  return (candidates, belief) => rank(candidates, belief, { ...drives, lambda, beta, mostForgone })[0];
}

/** Every agent meets the same episodes. */
function percentDone(world: World, belief: Belief, choose: Choose, seed: number): number {
  const random = seededRandom(seed);
  const done = Array.from({ length: episodes }, () => world(belief, choose, random));
  return Math.round((100 * done.reduce((sum, share) => sum + share)) / episodes);
}

export const continuation: Experiment = {
  description: "The percent of the task that gets done, as the weights of continuation (λ) and interest (β) vary.",
  async run({ seed }) {
    const random = seededRandom(seed + 1);
    const trajectories = Array.from({ length: trainingEpisodes }, () => drawTruth(random));
    const cheap = reliabilityBelief(options, trajectories);
    const boltzmann = boltzmannBelief(options, trajectories);
    const atRandom: Choose = (candidates) => (candidates.length > 0 ? pick(candidates, random) : undefined);

    const rows = Object.entries(worlds).flatMap(([name, world]) => {
      const randomAgent = percentDone(world, cheap, atRandom, seed);
      return lambdas.flatMap((lambda) =>
        betas.map((beta) => {
          const withBelief = (belief: Belief): number => percentDone(world, belief, driven(lambda, beta), seed);
          return {
            world: name,
            lambda,
            beta,
            reliability: withBelief(cheap),
            boltzmann: withBelief(boltzmann),
            unbounded: percentDone(world, cheap, driven(lambda, beta, Number.MAX_VALUE), seed),
            randomAgent,
          };
        }),
      );
    });
    const sweep = Array.from({ length: 21 }, (_, index) => percentDone(collector, cheap, driven(index / 50, 0), seed));
    return {
      rows,
      plot: [
        chartOf(
          "The collector's percent done, for λ from 0 to 0.4",
          sweep.flatMap((each) => [each, each]),
          100,
        ),
        ...Object.entries(maps).map(([name, map]) => [name, ...map].join("\n")),
      ].join("\n\n"),
      notes: [
        `λ = β = 0 is the agent without drives. Each figure is ${episodes} simulated episodes, so differences of a few points are noise.`,
        "unbounded is the reliability belief with no limit on the reward that is given up to keep options open.",
        "In the grids the goal is at some of A to D, a small letter cuts off that site, and $ is a small prize that ends the episode.",
        "A and B tend to be open together, or else C and D. That favours the Boltzmann belief, which alone has couplings.",
      ],
    };
  },
};
