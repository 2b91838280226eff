import { exitCodes } from "./exit-codes.ts";
import { tell } from "./output.ts";

/** Aborts on the first SIGINT or SIGTERM. A second one ends the process. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  const onSignal = (): void => {
    if (stop.signal.aborted) process.exit(exitCodes.failed);
    tell("Finishing the steps in hand. Signal again to stop at once.");
    stop.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return stop.signal;
}
