import { expect, test } from "vitest";
import { type HttpRequest, httpEffects } from "./index.ts";

const place = { env: { API_TOKEN: "correct/horse/battery" }, guarded: ["localhost:7233"] };

test.each<[Partial<HttpRequest>, string]>([
  [{ headers: { Authorization: "Bearer abcdefghijkl" } }, "read"],
  [{ headers: { "X-HTTP-Method-Override": "delete" } }, "delete"],
  [{ method: "POST", headers: { "X-HTTP-Method-Override": "GET" } }, "send"],
  [{ method: "POST", url: "https://api.test/graphql", body: '{"query":"{ me }"}' }, "read"],
  [{ method: "POST", url: "https://api.test/graphql", body: '{"query":"mutation { drop }"}' }, "send"],
  [{ url: "https://api.test/?q=correct%2Fhorse%2Fbattery" }, "read, send secret"],
  [{ method: "PUT", body: "card 4242 4242 4242 4242" }, "modify, send"],
  [{ url: "http://0xa9fea9fe/latest" }, "read, read secret"],
  [{ url: "http://[::ffff:127.0.0.1]:7233/" }, "control governance"],
])("prices %j", (request, expected) => {
  const effects = httpEffects({ method: "GET", url: "https://api.test/a", ...request }, place);
  expect(effects.map(({ verb, tags = [] }) => [verb, ...tags].join(" ")).join(", ")).toBe(expected);
});
