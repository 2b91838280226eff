import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { TimedEvent } from "@qualm/core";
import { type EventLog, type Head, sqliteFaultOf } from "@qualm/log";

const firstPauseMs = 20;
const longestPauseMs = 1000;

/** The system's, and Postgres's: connection, resources, shutdown, read-only standby. */
const outageCode =
  /^(?:ECONN|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|EAI_AGAIN|ENOSPC|EDQUOT|EMFILE|08|53|57P0[123]|25006)/;
/** `pg` gives a broken connection no code. */
const brokenConnection = /^(?:Connection terminated|Client has encountered a connection error|timeout exceeded when)/;

/** Whether the log or its disk is away for now, so that the same request may work later. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const fault = sqliteFaultOf(error);
  if (fault) return fault !== "duplicate";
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

/** The head after `events`, if they are just what follows `head`: their append lost only its acknowledgement. */
export async function headIfLogged(
  log: EventLog,
  stream: string,
  head: Head,
  events: readonly TimedEvent[],
): Promise<Head | undefined> {
  let count = 0;
  for await (const event of log.read(stream, head.version)) {
    const { type, at, data, version, hash } = log.reveal(event);
    if (!isDeepStrictEqual({ type, at, data }, JSON.parse(JSON.stringify(events[count])))) return undefined;
    if (++count === events.length) return { version, hash };
  }
  return undefined;
}
