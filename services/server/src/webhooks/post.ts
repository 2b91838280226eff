import { createHmac } from "node:crypto";
import { messageOf } from "@qualm/core";
import type { Endpoint } from "./endpoints.ts";
import type { Notice } from "./notice.ts";
import { slackMessage } from "./slack.ts";

export interface Failure {
  /** 0 if there was no answer. */
  status: number;
  reason: string;
  retryAfterMs: number;
}

const timeoutMs = 10_000;

/** One try, signed as Standard Webhooks lays down. `id` is the same for every try. */
export async function post(
  { url, form, key }: Endpoint,
  id: string,
  notice: Notice,
  ownUrl: string,
): Promise<Failure | undefined> {
  const body = JSON.stringify(form === "slack" ? slackMessage(notice, ownUrl) : notice);
  const timestamp = `${Math.floor(Date.now() / 1000)}`;
  const headers = new Headers({ "content-type": "application/json", "webhook-id": id, "webhook-timestamp": timestamp });
  const signature = key && createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  if (signature) headers.set("webhook-signature", `v1,${signature}`);
  try {
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
    await response.body?.cancel();
    const { ok, status } = response;
    const retryAfterMs = 1000 * Number(response.headers.get("retry-after")) || 0;
    return ok ? undefined : { status, reason: `it answered ${status}`, retryAfterMs };
  } catch (error) {
    return { status: 0, reason: messageOf((error as Error).cause ?? error), retryAfterMs: 0 };
  }
}
