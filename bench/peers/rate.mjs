export const stepsInRun = 20;

const warmUpMs = 1000;
const measureMs = 3000;

/**
 * Steps a second when each of `lanes` starts a new run as soon as its last has ended. Qualm and the peers are all
 * measured with this.
 * @param {number} lanes
 * @param {(lane: number) => Promise<unknown>} runOn
 * @returns {Promise<number>}
 */
export async function stepsPerSecond(lanes, runOn) {
  await rateOver(warmUpMs, Math.min(lanes, 4), runOn);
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
