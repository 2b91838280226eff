import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";
import type { Services } from "../route.ts";
import type { Endpoint } from "./endpoints.ts";
import { noticeOf, noticeTypes } from "./notice.ts";
import { post } from "./post.ts";

const firstRetryMs = 250;
const longestRetryMs = 60_000;
const pollMs = 250;
/** The receiver will never take this one body, and it must not hold up those behind it. */
const hopelessStatuses = [400, 413, 422];
const triesWhenHopeless = 3;

/** A new endpoint hears of what happens from now on. */
export async function placeCursors({ runtime: { log } }: Services, endpoints: Endpoint[]): Promise<void> {
  for (const { cursor } of endpoints) {
    if (await log.snapshots.load(cursor)) continue;
    await log.snapshots.save(cursor, { position: await log.lastPosition(), state: null });
  }
}

/** Delivers each notice at least once and in order, until `stop` aborts. No endpoint waits for another. */
export async function sendWebhooks(services: Services, endpoints: Endpoint[], ownUrl: string): Promise<void> {
  const { runtime, stop } = services;
  const keepUp = async (endpoint: Endpoint): Promise<void> => {
    while (!stop.aborted) {
      const pauseMs = await sendDue(services, endpoint, ownUrl).then(
        () => pollMs,
        (error: unknown) => {
          runtime.warn(`Webhooks to ${endpoint.label} are held up: ${messageOf(error)}`);
          return longestRetryMs / 10;
        },
      );
      await nap(pauseMs, stop);
    }
  };
  await Promise.all(endpoints.map(keepUp));
}

/** Of a fleet's servers, the one that holds the endpoint's lock sends. */
async function sendDue(services: Services, endpoint: Endpoint, ownUrl: string): Promise<void> {
  const { log, locks } = services.runtime;
  const release = await (await locks("fleet")).tryAcquire([{ name: endpoint.cursor, shared: false }]);
  if (!release) return;
  try {
    const sent = (await log.snapshots.load(endpoint.cursor))?.position ?? 0;
    for await (const event of log.after(sent, noticeTypes)) {
      if (!(await deliver(services, endpoint, event, ownUrl))) return;
      await log.snapshots.save(endpoint.cursor, { position: event.position, state: null });
    }
  } finally {
    await release();
  }
}

/** False if the server is stopping first. */
async function deliver(
  { runtime: { log, warn }, stop }: Services,
  endpoint: Endpoint,
  event: LoggedEvent,
  ownUrl: string,
): Promise<boolean> {
  const notice = await noticeOf(log, event);
  if (!notice) return true;
  for (let tries = 1; !stop.aborted; tries++) {
    const failure = await post(endpoint, `msg_${event.hash.slice(0, 32)}`, notice, ownUrl);
    if (!failure) return true;
    const isHopeless = tries >= triesWhenHopeless && hopelessStatuses.includes(failure.status);
    if (isHopeless || tries === 1)
      warn(
        `The webhook "${notice.title}" to ${endpoint.label} is ${isHopeless ? "dropped" : "retried"}: ${failure.reason}`,
      );
    if (isHopeless) return true;
    await nap(Math.min(longestRetryMs, Math.max(failure.retryAfterMs, firstRetryMs * 2 ** (tries - 1))), stop);
  }
  return false;
}

function nap(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => {});
}
