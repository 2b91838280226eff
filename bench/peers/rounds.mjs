// The side of the benchmark that runs in each engine's process, Qualm's and the peers' alike.

export const setUp = JSON.parse(process.argv[2]);
export const { stepsInRun } = setUp;

/** Answers each round that the parent orders with its steps a second, and ends the process when the parent lets go. */
export function serveRounds(runOn) {
  process.on("message", async (round) => process.send(await stepsPerSecond(round, runOn)));
  process.on("disconnect", () => process.exit());
  process.send("ready");
}

/** Each lane starts a new run as soon as its last has ended, and finishes the one that it has when time is up. */
async function stepsPerSecond({ kind, lanes, milliseconds }, runOn) {
  const start = performance.now();
  let runs = 0;
  await Promise.all(
    Array.from({ length: lanes }, async (_, lane) => {
      for (; performance.now() - start < milliseconds; runs++) await runOn(kind, lane);
    }),
  );
  return (runs * stepsInRun * 1000) / (performance.now() - start);
}
