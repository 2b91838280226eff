import type { LogEntry } from "@qualm/runtime";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { ApiError, send, withQuery } from "./api.ts";
import { Store } from "./store.ts";

const mostKept = 200;
const retryMs = 1000;
/** The server sends its position every five seconds, so this much silence is a dead connection. */
const silenceMs = 20_000;

export const connection = new Store<"connecting" | "live" | "lost">("connecting");
/** The events since the page was opened, newest first. */
export const recentEvents = new Store<Omit<LogEntry, "data">[]>([]);

/** Follows the log until `stop` aborts. After a break, it goes on from the last position that it had. */
export async function followLog(stop: AbortSignal): Promise<void> {
  let after: string | undefined;
  while (!stop.aborted) {
    const silence = new AbortController();
    const watch = (): number => window.setTimeout(() => silence.abort(), silenceMs);
    let watchdog = watch();
    try {
      const { body } = await send(withQuery("events", { after }), { signal: AbortSignal.any([stop, silence.signal]) });
      const reader = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
      for (let message = await reader?.read(); message?.value; message = await reader?.read()) {
        clearTimeout(watchdog);
        watchdog = watch();
        after = message.value.id;
        if (connection.value !== "live") connection.value = "live";
        if (message.value.event === "position") continue;
        const { data: _data, ...entry }: LogEntry = JSON.parse(message.value.data);
        recentEvents.value = [entry, ...recentEvents.value.slice(0, mostKept - 1)];
      }
    } catch (error) {
      // The server has another log now, in which the position means nothing.
      if (error instanceof ApiError && error.status === 409) after = undefined;
    }
    clearTimeout(watchdog);
    if (stop.aborted) return;
    connection.value = "lost";
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
}
