import { InputError, messageOf, tokenStream } from "@qualm/core";
import { type LogEntry, type LogQuery, readLog } from "@qualm/runtime";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { z } from "zod";
import { refusal } from "../refusal.ts";
import { type Call, everyone, route } from "../route.ts";
import { agentFor, findRun } from "../scope.ts";
import type { Caller } from "../tokens.ts";

/** Proxies drop a quiet connection, and a revoked token must not keep one. */
const heartbeatMs = 5000;
const mostStreamsOfOne = 256;
/** Just under a page of the log, whose remainder would be read again for the next batch. */
const eventsInBatch = 480;
const openStreams = new Map<string, number>();

const positionSchema = z.string().regex(/^\d{1,15}$/, "expected a position in the log");
const querySchema = z.strictObject({
  after: positionSchema.optional().describe("Left out, only what is logged from now on."),
  run: z.string().optional().describe("Only this run and those below it."),
  agent: z.string().optional(),
  types: z.string().optional().describe("Types or their first parts, with commas between: run,approval.requested"),
});

export const eventRoutes = [
  route({
    method: "get",
    path: "/v1/events",
    summary: "Follow the log as server-sent events, each with its position as its id",
    roles: everyone,
    headers: { "Last-Event-ID": "Goes on after this position. It overrides `after`." },
    query: querySchema,
    response: "text/event-stream",
    async handle(call) {
      const { runtime, caller, query, http, stop } = call;
      const from = http.req.header("last-event-id") || query.after;
      if (!positionSchema.optional().safeParse(from).success) throw new InputError("Last-Event-ID is not a position.");
      if (query.run !== undefined) await findRun(call, query.run);
      const agent = agentFor(caller, query.agent);
      const filter = { run: query.run, agent: query.run ? query.agent : agent, types: query.types?.split(",") };
      const last = await runtime.log.lastPosition();
      if (Number(from) > last) throw refusal(409, `The log ends at ${last}, so ${from} is a position in another.`);
      // A fault in the filter shows while there is still a status to give.
      await readLog(runtime, { ...filter, after: last, limit: 1 });

      const count = (change: number): number => {
        const open = (openStreams.get(caller.name) ?? 0) + change;
        openStreams.set(caller.name, open);
        return open;
      };
      if (count(0) >= mostStreamsOfOne) throw refusal(429, `A token has at most ${mostStreamsOfOne} open streams.`);
      // Hono answers HEAD by dropping the body unread, and the stream would never hear of that.
      if (http.req.raw.method === "HEAD") return http.body(null);
      count(1);
      http.header("x-accel-buffering", "no");
      return streamSSE(http, (stream) =>
        follow(call, filter, from === undefined ? last : Number(from), stream)
          // The log may be closed under a stream that is stopping.
          .catch((error: unknown) => {
            if (!stop.aborted) runtime.warn(`An event stream failed: ${messageOf(error)}`);
          })
          .finally(() => count(-1)),
      );
    },
  }),
];

async function follow(call: Call, filter: LogQuery, from: number, stream: SSEStreamingApi): Promise<void> {
  const { runtime, news, caller, stop, isStillAllowed } = call;
  const gone = new AbortController();
  const leave = (): void => gone.abort();
  stream.onAbort(leave);
  stop.addEventListener("abort", leave, { signal: gone.signal });
  // It gives a client that is cut off before its first event a position to come back to.
  const mark = (position: number): Promise<void> =>
    stream.writeSSE({ event: "position", id: `${position}`, data: `${position}` });
  try {
    await mark(from);
    let markedAt = Date.now();
    let known = await runtime.log.lastPosition();
    for (let after = from; !gone.signal.aborted && !stop.aborted;) {
      const { entries, cursor, isFull } = await readLog(runtime, { ...filter, after, limit: eventsInBatch });
      if (!(await isStillAllowed())) return;
      for (const entry of entries.filter((each) => maySee(caller, each)))
        await stream.writeSSE({ id: `${entry.position}`, data: JSON.stringify(entry) });
      after = isFull ? cursor : Math.max(cursor, known);
      if (Date.now() - markedAt >= heartbeatMs) {
        await mark(after);
        markedAt = Date.now();
      }
      if (!isFull) known = await news.after(after, heartbeatMs, () => gone.signal.aborted);
    }
  } finally {
    leave();
  }
}

function maySee({ role }: Caller, { stream, run }: LogEntry): boolean {
  return role === "agent" ? run !== undefined : role === "admin" || stream !== tokenStream;
}
