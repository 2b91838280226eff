import type { Transport } from "@modelcontextprotocol/client";
import { isJsonObject, messageOf } from "@qualm/core";
import { Exchange } from "./exchange.ts";
import { gatedCall, type Surroundings } from "./gated-call.ts";
import { errorCodes, failure, type Message, Peer, type Reply, type Request } from "./peer.ts";
import { ServerFacts } from "./server-facts.ts";
import type { Upstream } from "./upstream.ts";

const mostExchanges = 10_000;

export interface RelayOptions extends Pick<Surroundings, "runtime" | "session" | "wait"> {
  name: string;
  upstream: Upstream;
  toClient: Transport;
  toServer: Transport;
}

/** Passes messages between a client and a server as they are, except that tool calls go through the gate. */
export class Relay {
  readonly #around: Surroundings;
  /** The client's open requests, each with the work of answering it. */
  readonly #open = new Map<Exchange, Promise<void>>();
  /** What a client sends before it has the answer to `initialize` waits for that. */
  #greeting: Promise<unknown> = Promise.resolve();

  constructor({ name, upstream, toClient, toServer, ...rest }: RelayOptions) {
    const client = new Peer(toClient, (message) => this.#fromClient(message));
    const server = new Peer(toServer, (message) => this.#pass(client, message));
    const facts = new ServerFacts(name, upstream, async (tool) => {
      return (await server.request({ method: "tools/call", params: { name: tool, arguments: {} } })).result;
    });
    this.#around = { ...rest, client, server, facts, capabilities: {} };
  }

  /** Lets the requests that are open finish, for so long, and then cancels them. */
  async drain(patienceMs: number): Promise<void> {
    const { client, server } = this.#around;
    const reason = "The gateway is closing.";
    client.failAll(reason);
    for (const exchange of this.#open.keys()) if (exchange.isParked) exchange.cancel(reason);
    const timer = setTimeout(() => {
      for (const exchange of this.#open.keys()) exchange.cancel(reason);
      server.failAll(reason);
    }, patienceMs);
    await Promise.all(this.#open.values());
    clearTimeout(timer);
  }

  serverHasGone(): void {
    this.#around.server.failAll("The MCP server has exited.");
  }

  #fromClient(message: Message): void {
    const { server, client } = this.#around;
    const { id, method, params } = message;
    if (method === undefined) this.#pass(server, message);
    else if (id === undefined) {
      const cancelled = method === "notifications/cancelled" ? params?.requestId : undefined;
      for (const each of this.#open.keys()) if (each.request.id === cancelled) each.cancel("The client cancelled it.");
      // A careless server might run a tool call that came as a notification.
      if (method !== "tools/call") void this.#greeting.then(() => this.#pass(server, message));
    } else if (this.#open.size >= mostExchanges) {
      this.#pass(client, { id, ...failure(errorCodes.internal, "Too many requests are open.") });
    } else this.#take(message as Request);
  }

  #take(request: Request): void {
    const isRepeat = request.method === "tools/call" && [...this.#open.keys()].some((each) => each.takeUp(request));
    if (isRepeat) return;
    const exchange = new Exchange(this.#around.client, request);
    const answering = this.#greeting
      .then(() => (request.method === "tools/call" ? gatedCall(this.#around, exchange) : this.#ask(exchange)))
      .catch((error: unknown) => failure(errorCodes.internal, `Qualm failed: ${messageOf(error)}`))
      .then((reply) => {
        this.#open.delete(exchange);
        exchange.reply(reply);
      });
    this.#open.set(exchange, answering);
    if (request.method === "initialize") this.#greeting = answering;
  }

  async #ask({ request, params, signal }: Exchange): Promise<Reply> {
    const { server, facts } = this.#around;
    const reply = await server.request(request, signal);
    if (reply.result && request.method === "tools/list") facts.learn(reply.result);
    if (reply.result && request.method === "initialize") {
      facts.learn(reply.result);
      if (isJsonObject(params.capabilities)) this.#around.capabilities = params.capabilities;
      server.transport.setProtocolVersion?.(`${reply.result.protocolVersion}`);
    }
    return reply;
  }

  #pass(to: Peer, message: Message): void {
    to.send(message).catch((error: unknown) => this.#around.runtime.warn(`A message was lost: ${messageOf(error)}`));
  }
}
