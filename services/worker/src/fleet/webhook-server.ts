import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { unescape as decode } from "node:querystring";
import { InputError, type JsonObject, messageOf } from "@qualm/core";
import type { Host, Runtime } from "@qualm/runtime";
import { answerWebhook, shortestSecret } from "./webhook.ts";

const requestTimeoutMs = 10_000;
const mostConnections = 256;

/** Answers `POST /triggers/NAME` until the server is closed. */
export async function serveWebhooks(runtime: Runtime, host: Host, port: number, address: string): Promise<Server> {
  for (const { name, webhook } of runtime.view.governance.fleet?.triggers ?? []) {
    if (webhook && (runtime.settings.env[webhook.secretEnv] ?? "").length < shortestSecret)
      runtime.warn(
        `Trigger ${name} refuses every call: ${webhook.secretEnv} needs ${shortestSecret} characters or more.`,
      );
  }
  const server = createServer({ requestTimeout: requestTimeoutMs }, async (request, response) => {
    const { status, body } = await route(runtime, host, request).catch((error: unknown) => {
      runtime.warn(`A webhook failed: ${messageOf(error)}`);
      return { status: 500, body: { error: "The delivery was not taken. Send it again." } };
    });
    // What is left of a refused body is not read.
    if (!request.complete) response.setHeader("connection", "close");
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  server.maxConnections = mostConnections;
  try {
    await once(server.listen(port, address), "listening");
  } catch (error) {
    throw new InputError(`Webhooks can't be served on ${address}:${port}: ${messageOf(error)}`);
  }
  return server;
}

async function route(
  runtime: Runtime,
  host: Host,
  request: IncomingMessage,
): Promise<{ status: number; body: JsonObject }> {
  const [, name] = /^\/triggers\/([^/?]+)\/?(?:\?|$)/.exec(request.url ?? "") ?? [];
  if (name === undefined || request.method !== "POST")
    return { status: name === undefined ? 404 : 405, body: { error: "POST to /triggers/NAME." } };
  return answerWebhook(runtime, host, {
    trigger: decode(name),
    header: (header) => request.headersDistinct[header]?.[0],
    body: request.iterator({ destroyOnReturn: false }),
  });
}
