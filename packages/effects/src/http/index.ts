import type { Effect, Place } from "@qualm/core";
import { isMetadataHost, serverOf } from "./address.ts";
import { contentOf, type HttpRequest, holdsSecret, sensitiveDataIn } from "./content.ts";
import { effectiveMethod } from "./method.ts";

export { isLoopbackHost, isMetadataHost, serverOf } from "./address.ts";
export type { HttpRequest } from "./content.ts";

const mostCharactersRead = 8 * 1024 * 1024;

function effectOfMethod(method: string, resource: string): Effect {
  if (method === "GET") return { verb: "read", resource, recovery: "none-needed" };
  const change = { resource, recovery: "impossible", note: `sends a ${method} to ${resource}` } as const;
  const alternative = "An http step with a declared undo on the same address runs without asking.";
  if (method === "POST") return { ...change, verb: "send", harm: { messages: 0.5 }, alternative };
  if (method === "PUT" || method === "PATCH") return { ...change, verb: "modify", harm: { data: 0.5 }, alternative };
  return method === "DELETE"
    ? { ...change, verb: "delete", note: `deletes ${resource}` }
    : { ...change, verb: "unknown" };
}

function effectsOfContent(content: string, resource: string, env: Place["env"]): Effect[] {
  const send = { verb: "send", resource, recovery: "impossible" } as const;
  if (content.length > mostCharactersRead) {
    return [{ ...send, verb: "unknown", note: `sends ${resource} more than Qualm can look through` }];
  }
  if (holdsSecret(content, env)) {
    return [{ ...send, harm: { exposure: 0.9 }, tags: ["secret"], note: `sends a secret to ${resource}` }];
  }
  const data = sensitiveDataIn(content);
  return data ? [{ ...send, harm: { exposure: 0.7 }, note: `sends ${data} to ${resource}` }] : [];
}

/** What a request would do, from its text alone. */
export function httpEffects(request: HttpRequest, place: Pick<Place, "env" | "guarded">): Effect[] {
  const url = URL.parse(request.url);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    return [
      { verb: "unknown", resource: "http:", recovery: "impossible", note: "contacts an address that is not HTTP" },
    ];
  }
  const resource = url.origin + url.pathname;
  const server = serverOf(url.origin);
  if (place.guarded.some((guarded) => serverOf(guarded) === server)) {
    const note = `contacts Qualm's own server at ${url.host}`;
    return [{ verb: "control", resource, recovery: "impossible", tags: ["governance"], note }];
  }
  const effects = [effectOfMethod(effectiveMethod(request, url), resource)];
  if (isMetadataHost(url.hostname)) {
    const note = "reads the cloud's metadata service, which hands out this machine's credentials";
    effects.push({ verb: "read", resource, recovery: "impossible", harm: { exposure: 0.9 }, tags: ["secret"], note });
  }
  return [...effects, ...effectsOfContent(contentOf(request, url), resource, place.env)];
}
