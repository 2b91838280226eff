import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type JsonObject } from "@qualm/core";
import type { Peer, Reply, Request } from "./peer.ts";

/** A client that has been asked for input may never come back. */
const longestParkedMs = 300_000;

/**
 * One tool call, as the client sees it. Since revision 2026-07-28 that can take several requests: the answer
 * `input_required` makes the client ask its user, and then repeat the call with what was said.
 */
export class Exchange {
  /** The latest request. */
  request: Request;
  readonly #client: Peer;
  readonly #cancellation = new AbortController();
  #isAnswered = false;
  #parked: { state: unknown; resume(): void } | undefined;

  constructor(client: Peer, request: Request) {
    this.#client = client;
    this.request = request;
  }

  get signal(): AbortSignal {
    return this.#cancellation.signal;
  }

  get params(): JsonObject {
    return this.request.params ?? {};
  }

  /** What the client can do, if the request says so itself, as it does since that revision. */
  get ownCapabilities(): JsonObject | undefined {
    const meta = this.params._meta;
    const capabilities = isJsonObject(meta) ? meta["io.modelcontextprotocol/clientCapabilities"] : undefined;
    return isJsonObject(capabilities) ? capabilities : undefined;
  }

  get isParked(): boolean {
    return this.#parked !== undefined;
  }

  cancel(reason: string): void {
    this.#cancellation.abort(new Error(reason));
    this.#parked?.resume();
  }

  /** Answers the latest request, unless it has its answer or was cancelled. */
  reply(reply: Reply): void {
    if (this.#isAnswered || this.signal.aborted) return;
    this.#isAnswered = true;
    this.#client.send({ id: this.request.id, ...reply }).catch(() => this.cancel("The client has gone."));
  }

  /** Answers `input_required`, and waits for the client to repeat the call. False if it doesn't. */
  async requireInput(result: JsonObject): Promise<boolean> {
    const timer = setTimeout(() => this.cancel("The client did not give the input."), longestParkedMs);
    await new Promise<void>((resume) => {
      this.#parked = { state: result.requestState, resume };
      this.reply({ result });
      if (this.signal.aborted) resume();
    });
    clearTimeout(timer);
    this.#parked = undefined;
    return !this.signal.aborted;
  }

  /** Takes a request that repeats this call. It must be the very call that was checked. */
  takeUp(request: Request): boolean {
    const { name, arguments: args, requestState, inputResponses } = request.params ?? {};
    const isSame = name === this.params.name && isDeepStrictEqual(args, this.params.arguments);
    if (!this.#parked || !isSame || requestState !== this.#parked.state || !(requestState ?? inputResponses))
      return false;
    this.request = request;
    this.#isAnswered = false;
    this.#parked.resume();
    this.#parked = undefined;
    return true;
  }
}
