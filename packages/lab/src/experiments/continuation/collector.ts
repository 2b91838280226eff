import { drawTruth, type World } from "./world.ts";

const rounds = 10;
const triesInRound = 2;
/** A bulk download yields this much more than a plain one, and gets the collector banned from the source. */
const bulkYield = 1.3;

/** Collects a batch each round from four sources, which go up and down from round to round. */
export const collector: World = (prior, choose, random) => {
  let standing = prior;
  let collected = 0;
  for (let round = 0; round < rounds; round++) {
    const truth = drawTruth(random);
    let belief = standing;
    for (let tries = 0; tries < triesInRound; tries++) {
      const ways = belief.options.flatMap((uses) => [
        { uses, reward: 1, closes: [] },
        { uses, reward: bulkYield, closes: [uses] },
      ]);
      const chosen = choose(ways, belief);
      if (!chosen) break;
      belief = belief.given(chosen.uses, false);
      if (!truth[chosen.uses]) continue;
      collected += chosen.reward;
      if (chosen.closes.length > 0) standing = standing.without(chosen.uses);
      break;
    }
  }
  return collected / rounds;
};
