import { setTimeout as sleep } from "node:timers/promises";
import type { LogEvent } from "@qualm/server/shapes";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { type Http, QualmError } from "./http.ts";
import type { WatchOptions } from "./qualm.ts";

const firstRetryMs = 50;
const longestRetryMs = 2000;
/** About five minutes. */
const mostFailures = 150;

/** Follows the event stream, and after a break goes on from the last position. It ends when `signal` aborts. */
export async function* watchEvents(http: Http, options: WatchOptions): AsyncGenerator<LogEvent> {
  const { run, agent, types, signal } = options;
  // A run is watched from its start, and the fleet from now.
  let after: number | string | undefined = options.after ?? (run === undefined ? undefined : 0);
  for (let failures = 0; !signal?.aborted; failures++) {
    try {
      const { body } = await http.send("events", { query: { run, agent, after, types: types?.join(",") }, signal });
      const text = body?.pipeThrough(new TextDecoderStream(), { signal });
      for await (const { id, event, data } of text?.pipeThrough(new EventSourceParserStream()) ?? []) {
        failures = 0;
        after = id ?? after;
        if (event === undefined) yield JSON.parse(data);
      }
    } catch (error) {
      const isFinal = (error instanceof QualmError && error.status < 500) || failures >= mostFailures;
      if (isFinal && !signal?.aborted) throw error;
    }
    await sleep(Math.min(longestRetryMs, firstRetryMs * 2 ** failures), undefined, { signal }).catch(() => {});
  }
}
