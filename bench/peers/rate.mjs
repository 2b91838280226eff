export const stepsInRun = 20;

const warmUpMs = 3000;
const measureMs = 5000;
/** A lane finishes its run, and 32 of those take the slowest peer half a minute. */
const mostLanesInWarmUp = 8;

/**
 * Steps a second when each of `lanes` starts a new run as soon as its last has ended. Qualm and the peers are all
 * measured with this.
 * @param {number} lanes
 * @param {(lane: number) => Promise<unknown>} runOn
 * @returns {Promise<number>}
 */
export async function stepsPerSecond(lanes, runOn) {
  await rateOver(warmUpMs, Math.min(lanes, mostLanesInWarmUp), runOn);
  return rateOver(measureMs, lanes, runOn);
}

async function rateOver(milliseconds, lanes, runOn) {
  const start = performance.now();
  let runs = 0;
  await Promise.all(
    Array.from({ length: lanes }, async (_, lane) => {
      for (; performance.now() - start < milliseconds; runs++) await runOn(lane);
    }),
  );
  return (runs * stepsInRun * 1000) / (performance.now() - start);
}
