import { setTimeout as sleep } from "node:timers/promises";

const firstPauseMs = 20;
const longestPauseMs = 1000;

/** The network's, Postgres's (connection, resources, shutdown, read-only standby), and a full or busy SQLite's. */
const outageCode =
  /^(?:ECONN|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|EAI_AGAIN|ENOSPC|EDQUOT|EMFILE|08|53|57P0[123]|25006|SQLITE_(?:FULL|IOERR|BUSY))/;
/** `pg` gives a broken connection no code. */
const brokenConnection = /^(?:Connection terminated|Client has encountered a connection error|timeout exceeded when)/;

/** Whether the log or its disk is away for now, so that the same request may work later. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return "code" in error ? outageCode.test(`${error.code}`) : brokenConnection.test(error.message);
}

/** Repeats `work` through an outage for as long as `mayWait` says, which is told how long it has lasted. */
export async function outlast<Result>(
  work: () => Promise<Result>,
  mayWait: (waitedMs: number, error: unknown) => boolean,
): Promise<Result> {
  const startedAt = performance.now();
  for (let pauseMs = firstPauseMs; ; pauseMs = Math.min(2 * pauseMs, longestPauseMs)) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || !mayWait(performance.now() - startedAt, error)) throw error;
    }
    await sleep(pauseMs);
  }
}
