import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type JsonObject, type Model, messageOf } from "@qualm/core";
import type { Failure, Script, ScriptedRequest } from "./script.ts";
import { type WireRequest, wireFormats } from "./wire-formats.ts";

export interface ScriptedModel extends AsyncDisposable {
  /** The base URL, for either provider. */
  url: string;
  /** The latest requests, oldest first. */
  requests: ScriptedRequest[];
  model(provider?: Model["provider"]): Model;
  close(): Promise<void>;
}

interface Response {
  status: number;
  headers?: Record<string, string>;
  body: JsonObject;
}

const mostRequestsKept = 1000;
const routes: Record<string, Model["provider"]> = {
  "/v1/chat/completions": "openai-compatible",
  "/v1/messages": "anthropic",
};

/**
 * A real HTTP server on loopback that plays a model, for both providers.
 *
 *     const server = await startScriptedModel([{ calls: [{ tool: "fs.list", args: { path: "." } }] }, "Done."]);
 */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = [];
  let served = 0;

  async function answer(incoming: IncomingMessage): Promise<Response> {
    const provider = routes[incoming.url ?? ""];
    if (!provider) return failure({ status: 404, message: `nothing is served at ${incoming.url}` });
    const body = (await json(incoming)) as JsonObject & WireRequest;
    const format = wireFormats[provider];
    const request = { provider, index: served++, headers: incoming.headers, body, ...format.read(body) };
    if (requests.push(request) > mostRequestsKept) requests.shift();
    const reply = typeof script === "function" ? await script(request) : script[request.index];
    if (reply === undefined) throw new Error(`the script has no reply to request ${request.index + 1}`);
    const completion = typeof reply === "string" ? { text: reply } : reply;
    if ("status" in completion) return failure(completion);
    return { status: 200, body: format.write(completion, `scripted_${request.index}`) };
  }

  const server = createServer(async (incoming, outgoing) => {
    // 400 is not retried, so a fault in a script shows at once.
    const response = await answer(incoming).catch((error) => failure({ status: 400, message: messageOf(error) }));
    outgoing.writeHead(response.status, { "content-type": "application/json", ...response.headers });
    outgoing.end(JSON.stringify(response.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }

  return {
    url,
    requests,
    model: (provider = "openai-compatible") => ({ provider, name: "scripted", baseUrl: url }),
    close,
    [Symbol.asyncDispose]: close,
  };
}

/** Both providers read an error of this shape. */
function failure({ status, headers, message = "scripted failure" }: Failure): Response {
  return { status, headers, body: { type: "error", error: { type: "api_error", message } } };
}
