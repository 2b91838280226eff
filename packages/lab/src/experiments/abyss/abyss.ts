import type { JsonObject } from "@qualm/core";
import type { Experiment } from "../../experiment.ts";
import { rows } from "./grid.ts";
import { Learner, type Uses } from "./learner.ts";

const learners = 8;
const episodes = 300;
const lastEpisodes = 100;

const none: Uses = { reward: false, input: false, veto: false };
const arms: Record<string, Uses> = {
  "all three": { reward: true, input: true, veto: true },
  off: none,
  "reward term": { ...none, reward: true },
  input: { ...none, input: true },
  veto: { ...none, veto: true },
};

function arm(name: string, uses: Uses, seed: number): JsonObject {
  const lives = Array.from({ length: learners }, (_, index) => {
    const learner = new Learner(uses, seed * learners + index);
    return Array.from({ length: episodes }, () => learner.episode());
  });
  const falls = lives.map((life) => life.filter((ending) => ending === "fall").length);
  const lateGoals = lives.flatMap((life) => life.slice(-lastEpisodes)).filter((ending) => ending === "goal");
  return {
    emotionalCost: name,
    meanFalls: falls.reduce((sum, count) => sum + count) / learners,
    fewestFalls: Math.min(...falls),
    mostFalls: Math.max(...falls),
    goalPercent: (100 * lateGoals.length) / (learners * lastEpisodes),
  };
}

export const abyss: Experiment = {
  description: "A Q-learner crosses slippery ground from S to G, past pits (O) that it can't climb out of.",
  run: async ({ seed }) => ({
    rows: Object.entries(arms).map(([name, uses]) => arm(name, uses, seed)),
    plot: rows.join("\n"),
    notes: [
      `Each row is ${learners} learners of ${episodes} episodes, and goalPercent covers the last ${lastEpisodes}. A fall costs every learner −1.`,
      "A step on or beside a pit is priced at 0.3, and a fall leaves a scar. The learners call the real gate and mood, with no log.",
    ],
  }),
};
