import { randomUUID } from "node:crypto";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { type JsonObject, messageOf } from "@qualm/core";

export type Id = string | number;
export type Request = { jsonrpc: "2.0"; id: Id; method: string; params?: JsonObject };
export type Reply = { result: JsonObject; error?: undefined } | { result?: undefined; error: JsonObject };
/** A request, a notification or a response. The SDK's transport has checked which. */
export type Message = Partial<Request> & Partial<Reply>;

export const errorCodes = { invalidRequest: -32600, invalidParams: -32602, internal: -32603 };
const mostAwaited = 10_000;

export function failure(code: number, message: string): Reply {
  return { error: { code, message } };
}

/** One side of the gateway, with the replies that it still owes. */
export class Peer {
  readonly transport: Transport;
  readonly #awaited = new Map<Id, (reply: Reply) => void>();

  /** `hear` gets all but the replies to `request`. */
  constructor(transport: Transport, hear: (message: Message) => void) {
    this.transport = transport;
    transport.onmessage = (received) => {
      const message = received as Message;
      const settle = message.method === undefined && message.id !== undefined && this.#awaited.get(message.id);
      if (settle) settle(message.error ? { error: message.error } : { result: message.result ?? {} });
      else hear(message);
    };
  }

  send(message: Message): Promise<void> {
    return this.transport.send({ jsonrpc: "2.0", ...message } as JSONRPCMessage);
  }

  /** Never rejects: a request that can't be answered gets an error as its reply. */
  request({ id = randomUUID(), method, params }: Message, signal?: AbortSignal): Promise<Reply> {
    return new Promise((resolve) => {
      if (this.#awaited.has(id) || this.#awaited.size >= mostAwaited) {
        return resolve(failure(errorCodes.invalidRequest, "The request's id is in use, or too many are open."));
      }
      const settle = (reply: Reply): void => {
        if (this.#awaited.get(id) === settle) this.#awaited.delete(id);
        signal?.removeEventListener("abort", giveUp);
        resolve(reply);
      };
      const fail = (error: unknown): void => settle(failure(errorCodes.internal, messageOf(error)));
      const giveUp = (): void => fail(signal?.reason);
      if (signal?.aborted) return giveUp();
      signal?.addEventListener("abort", giveUp);
      this.#awaited.set(id, settle);
      const onRequestStreamEnd = (): void => fail("The server closed its stream without an answer.");
      const message = { jsonrpc: "2.0", id, method, params } as JSONRPCMessage;
      this.transport.send(message, { requestSignal: signal, onRequestStreamEnd }).catch(fail);
    });
  }

  failAll(message: string): void {
    for (const settle of [...this.#awaited.values()]) settle(failure(errorCodes.internal, message));
  }
}
