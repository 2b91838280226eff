const confidence = 0.95;
const halvings = 40;

/** The exact one-sided 95% upper bound on a rate (Clopper and Pearson). With no trials it is 1. */
export function upperBound(failures: number, trials: number): number {
  let [low, high] = [0, 1];
  for (let step = 0; step < halvings && failures < trials; step++) {
    const rate = (low + high) / 2;
    if (chanceOfAtMost(failures, trials, rate) > 1 - confidence) low = rate;
    else high = rate;
  }
  return high;
}

function chanceOfAtMost(failures: number, trials: number, rate: number): number {
  let logTerm = trials * Math.log1p(-rate);
  let sum = 0;
  for (let count = 0; count <= failures; count++) {
    sum += Math.exp(logTerm);
    logTerm += Math.log(((trials - count) / (count + 1)) * (rate / (1 - rate)));
  }
  return sum;
}
