import { token } from "./session.ts";

export class ApiError extends Error {
  /** 0 if there was no answer. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export type Parameters = Record<string, string | number | undefined>;

export function withQuery(path: string, parameters: Parameters): string {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    (value ?? "") === "" ? [] : [[name, `${value}`]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A tag for paths, so that no id can name another route. */
export function path(parts: TemplateStringsArray, ...ids: string[]): string {
  return String.raw({ raw: parts }, ...ids.map(encodeURIComponent));
}

export async function send(route: string, init: RequestInit = {}, bearer = token.value): Promise<Response> {
  const headers = { authorization: `Bearer ${bearer}`, "content-type": "application/json" };
  const response = await fetch(`v1/${route}`, { ...init, headers }).catch(() => {
    throw new ApiError(0, "The server can't be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401 && bearer === token.value) token.value = null;
  const { error = `The server answered with status ${response.status}.` } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, error);
}

export async function post<Result>(route: string, body: object = {}): Promise<Result> {
  return (await send(route, { method: "POST", body: JSON.stringify(body) })).json();
}
