import { evolve, initialState, type RunState, runOfStream } from "@qualm/core";
import type { EventLog } from "@qualm/log";

/** Fits in one page of the log, so that many short runs cost one query. */
const mostEventsInBatch = 450;

/** Each unfinished run with its state, redacted, oldest first. */
export async function* unfinishedStates(log: EventLog): AsyncGenerator<[string, RunState]> {
  yield* statesIn(log, await log.streamLengths("run.ended"));
}

/** The states of the runs among some streams, given about how long each is. Only one batch is in memory at a time. */
export async function* statesIn(log: EventLog, lengths: Map<string, number>): AsyncGenerator<[string, RunState]> {
  let batch: string[] = [];
  let eventCount = 0;
  for (const [stream, length] of lengths) {
    if (runOfStream(stream) === undefined) continue;
    if (eventCount + length > mostEventsInBatch) {
      yield* await statesOf(log, batch);
      [batch, eventCount] = [[], 0];
    }
    batch.push(stream);
    eventCount += length;
  }
  yield* await statesOf(log, batch);
}

async function statesOf(log: EventLog, streams: string[]): Promise<[string, RunState][]> {
  const states = new Map<string, RunState>();
  for await (const page of log.pages(streams.length === 1 ? { stream: streams[0] } : { streams })) {
    for (const event of page) {
      const state = states.get(event.stream);
      if (state) evolve(state, event);
      else if (event.type === "run.started") states.set(event.stream, initialState(event));
    }
  }
  return streams.flatMap((stream) => {
    const [run, state] = [runOfStream(stream), states.get(stream)];
    return run && state ? [[run, state] satisfies [string, RunState]] : [];
  });
}
