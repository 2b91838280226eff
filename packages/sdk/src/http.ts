import { setTimeout as sleep } from "node:timers/promises";

/** A request that Qualm refused or could not serve. `status` is that of the HTTP API, also in process. */
export class QualmError extends Error {
  override readonly name = "QualmError";
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Takes a path to the API: over the network, or straight to its handlers. */
export type Fetch = (path: string, init: RequestInit) => Promise<Response>;

export interface Sending {
  query?: Record<string, string | number | undefined>;
  body?: object;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

const mostTries = 5;
const longestWaitMs = 10_000;

export class Http {
  readonly #fetch: Fetch;

  constructor(fetch: Fetch) {
    this.#fetch = fetch;
  }

  async get<Result>(path: string, query?: Sending["query"]): Promise<Result> {
    return (await this.send(path, { query })).json() as Promise<Result>;
  }

  async post<Result>(path: string, body: object = {}, headers?: Sending["headers"]): Promise<Result> {
    return (await this.send(path, { body, headers })).json() as Promise<Result>;
  }

  /** A request that met the rate limit did nothing, so it is the one kind that is sent again. */
  async send(path: string, { query = {}, body, headers, signal }: Sending): Promise<Response> {
    const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
    const target = `/v1/${path}?${new URLSearchParams(Object.fromEntries(given))}`;
    const init = { method: body ? "POST" : "GET", body: body && JSON.stringify(body), signal };
    for (let tries = 1; ; tries++) {
      const response = await this.#fetch(target, {
        ...init,
        headers: { "content-type": "application/json", ...headers },
      });
      if (response.ok) return response;
      const { error } = (await response.json().catch(() => ({}))) as { error?: string };
      const waitMs = response.status === 429 ? 1000 * Number(response.headers.get("retry-after")) : 0;
      if (!waitMs || tries === mostTries)
        throw new QualmError(response.status, error ?? `The server answered ${response.status}.`);
      await sleep(Math.min(waitMs, longestWaitMs), undefined, { signal });
    }
  }
}

export function runPath(run: string): string {
  return `runs/${encodeURIComponent(run)}`;
}
