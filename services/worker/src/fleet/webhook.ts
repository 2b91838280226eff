import { createHmac, hash, randomUUID, timingSafeEqual } from "node:crypto";
import { InputError, type JsonObject } from "@qualm/core";
import type { Host, Runtime } from "@qualm/runtime";
import { deliver, mostPayloadBytes } from "@qualm/runtime/fleet";

/** As much of a POST as any HTTP server can give. */
export interface WebhookRequest {
  trigger: string;
  /** Takes a name in lower case. */
  header(name: string): string | undefined;
  body: AsyncIterable<Uint8Array>;
}

export interface WebhookAnswer {
  status: 200 | 202 | 400 | 401 | 413 | 429 | 503;
  body: JsonObject;
}

export const shortestSecret = 16;
const deliveryHeaders = ["idempotency-key", "x-github-delivery", "webhook-id"];

/** Authenticates a delivery and starts its run. A caller without the secret can't tell which triggers exist. */
export async function answerWebhook(runtime: Runtime, host: Host, request: WebhookRequest): Promise<WebhookAnswer> {
  const refuse = (status: WebhookAnswer["status"], error: string): WebhookAnswer => ({ status, body: { error } });
  const body = await readBody(request);
  if (!body) return refuse(413, `A payload has at most ${mostPayloadBytes / 1024} KiB.`);
  await runtime.view.catchUp();
  const trigger = runtime.view.governance.fleet?.triggers.find(({ name }) => name === request.trigger);
  const secret = (trigger?.webhook && runtime.settings.env[trigger.webhook.secretEnv]) ?? "";
  if (!trigger || secret.length < shortestSecret || !isAuthentic(request, body, secret))
    return refuse(401, "Send the trigger's secret as a bearer token, or sign the body in X-Hub-Signature-256.");

  const id = deliveryHeaders.map((name) => request.header(name)).find(Boolean) ?? randomUUID();
  try {
    const firing = await deliver(runtime, host, trigger, { id, body: new TextDecoder().decode(body) });
    if ("run" in firing) {
      const duplicate = firing.outcome === "duplicate";
      return { status: duplicate ? 200 : 202, body: { run: firing.run, duplicate } };
    }
    if (firing.outcome === "busy")
      return refuse(429, `The trigger is at its limit of unfinished runs, which is ${trigger.concurrency}.`);
    return refuse(503, "The trigger's agent is stopped.");
  } catch (error) {
    if (error instanceof InputError) return refuse(400, error.message);
    throw error;
  }
}

async function readBody({ header, body }: WebhookRequest): Promise<Buffer | undefined> {
  if (Number(header("content-length")) > mostPayloadBytes) return undefined;
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > mostPayloadBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function isAuthentic({ header }: WebhookRequest, body: Buffer, secret: string): boolean {
  const matches = (given: string | undefined, expected: string): boolean =>
    timingSafeEqual(hash("sha256", given ?? "", "buffer"), hash("sha256", expected, "buffer"));
  return (
    matches(/^bearer +(.*)/i.exec(header("authorization") ?? "")?.[1], secret) ||
    matches(header("x-hub-signature-256"), `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`)
  );
}
