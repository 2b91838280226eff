import { setTimeout as sleep } from "node:timers/promises";
import { APICallError } from "@ai-sdk/provider";

const mostAttempts = 5;
const firstDelayMs = 250;
const longestDelayMs = 120_000;

/** Tries again after a rate limit, a server error or a lost connection, unless the wait would pass the deadline. */
export async function withRetries<T>(attempt: () => PromiseLike<T>, deadline: number, signal: AbortSignal): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!APICallError.isInstance(error) || !error.isRetryable || attempts === mostAttempts) throw error;
      // The jitter keeps a fleet that was limited together from coming back together.
      const delayMs = askedDelayMs(error) ?? firstDelayMs * 2 ** (attempts - 1) * (1 + Math.random());
      if (delayMs > Math.min(longestDelayMs, deadline - Date.now())) throw error;
      await sleep(delayMs, undefined, { signal });
    }
  }
}

/** How long the server asks its client to wait. `Retry-After` holds seconds or a date. */
export function askedDelayMs({ responseHeaders = {} }: APICallError): number | undefined {
  const after = responseHeaders["retry-after"] || undefined;
  const readings = [
    Number(responseHeaders["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
  ];
  return readings.find((milliseconds) => milliseconds >= 0);
}
