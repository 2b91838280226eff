import {
  clip,
  isChange,
  type Json,
  type JsonObject,
  mapStrings,
  messageOf,
  type Outcome,
  type Place,
  type RunContext,
  redactionMark,
  shortestKnownSecret,
} from "@qualm/core";
import { httpEffects, isLoopbackHost } from "@qualm/effects";
import { textOrBase64 } from "../bytes.ts";
import { exchange, NotSent, type Response } from "./exchange.ts";
import { type HttpArgs, type Prepared, prepare } from "./request.ts";

const mostRedirects = 5;
const redirects = [301, 302, 303, 307, 308];

/** These say that the request may have been acted on, now or in an earlier attempt with the same key. */
const undecided = [408, 409, 425, 499];

/** Where a read may go on to: the same origin, or the same host over TLS, and only if it is still a plain read there. */
function follow(request: Prepared, { status, headers }: Response, place: Place): Prepared | undefined {
  const next = redirects.includes(status) && headers.location ? URL.parse(headers.location, request.url) : null;
  if (!next || (request.method !== "GET" && request.method !== "HEAD")) return undefined;
  const from = new URL(request.url);
  const isUpgrade = next.protocol === "https:" && next.host === from.hostname && !isLoopbackHost(next.hostname);
  if (next.origin !== from.origin && !isUpgrade) return undefined;
  const moved = { ...request, url: next.href };
  // A rule may speak of one path, and no rule has seen the new one.
  const isRuled =
    place.policy.rules.length > 0 && next.pathname.replace(/\/$/, "") !== from.pathname.replace(/\/$/, "");
  return !isRuled && httpEffects(moved, place).every(({ recovery }) => recovery === "none-needed") ? moved : undefined;
}

/** An integer that a double would round, such as a 64-bit id, becomes a string of its digits. */
function parseJson(text: string): Json | undefined {
  const keepDigits = (token: string): string =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  try {
    return JSON.parse(text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, keepDigits));
  } catch {
    return undefined;
  }
}

function outputOf({ status, headers, body: bytes, isTruncated }: Response, secrets: readonly string[]): JsonObject {
  const hide = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, redactionMark), text);
  // Latin-1 maps each byte to itself, so this hides an echoed secret in binary bodies too.
  const body = textOrBase64(Buffer.from(hide(bytes.toString("latin1")), "latin1"));
  // Many servers mislabel their JSON, and a step's undo may depend on an id in it.
  const isJson =
    typeof body === "string" && (/[/+]json\b/i.test(headers["content-type"] ?? "") || /^\s*[[{]/.test(body));
  const json = isJson ? parseJson(body) : undefined;
  return {
    status,
    headers: mapStrings({ ...headers }, hide),
    body,
    ...(json !== undefined && { json }),
    ...(isTruncated && { truncated: true }),
  };
}

export async function run(args: HttpArgs, context: RunContext): Promise<Outcome> {
  let request = prepare(args, context.env);
  const changes = context.assessment.effects.some(isChange);
  if (request.method !== "GET" && request.method !== "HEAD")
    request.headers["idempotency-key"] ??= context.idempotencyKey;
  let response: Response;
  try {
    for (let hop = 0; ; hop++) {
      response = await exchange(request, context.guarded, context.signal);
      const next = hop < mostRedirects ? follow(request, response, context) : undefined;
      if (!next) break;
      request = next;
    }
  } catch (error) {
    return { ok: false, output: null, error: messageOf(error), untouched: error instanceof NotSent || !changes };
  }
  const { status } = response;
  const secrets = request.variables
    .flatMap((name) => context.env[name] ?? [])
    .filter(({ length }) => length >= shortestKnownSecret);
  const output = outputOf(response, secrets);
  if (status >= 200 && status < 300) return { ok: true, output };
  const { location } = output.headers as JsonObject;
  const error =
    redirects.includes(status) && location
      ? `The server answered ${status} and points to ${clip(String(location), 200)}, which was not priced. Call that address in a step of its own.`
      : `The server answered ${status}.`;
  return {
    ok: false,
    output,
    error,
    untouched: !changes || (status >= 400 && status < 500 && !undecided.includes(status)),
  };
}
