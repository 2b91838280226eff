import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { defaultPolicy } from "@qualm/core";
import { expect, onTestFinished, test } from "vitest";
import { isUnpriced } from "./exchange.ts";
import { httpTool } from "./index.ts";

const place = { workspace: "/app", home: "/state", guarded: [], policy: defaultPolicy };
const token = "correct-horse-battery";

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function call(given: object, env = {}, signal = new AbortController().signal) {
  const args = httpTool.schema.parse(given);
  const assessment = await httpTool.assess(args, { ...place, env, mayContact: true });
  const context = {
    ...place,
    env,
    assessment,
    signal,
    idempotencyKey: "key-1",
    capture: undefined,
    record: async () => {},
  };
  return { ...assessment, ...(await httpTool.run(args, context)) };
}

test("sends the key with a change, and keeps long ids whole", async () => {
  const { url } = await serve(({ headers }, response) =>
    response
      .setHeader("content-type", "application/json")
      .end(`{"key":"${headers["idempotency-key"]}","id":9007199254740993}`),
  );
  const json = { key: "key-1", id: "9007199254740993" };
  expect(await call({ url, json: {} })).toMatchObject({ ok: true, idempotent: false, output: { json } });
});

test("only a plain refusal counts as untouched", async () => {
  const { url, server } = await serve((request, response) =>
    request.url === "/drop" ? request.destroy() : response.writeHead(Number(request.url?.slice(1))).end(),
  );
  for (const [path, untouched] of Object.entries({ 403: true, 409: false, 500: false, drop: false })) {
    expect(await call({ url: `${url}/${path}`, body: "x" })).toMatchObject({ ok: false, untouched });
  }
  server.close();
  expect(await call({ url, body: "x" })).toMatchObject({ ok: false, untouched: true });
});

test("follows only a read, and only within its origin", async () => {
  const visits: unknown[] = [];
  const other = await serve((request, response) => response.end(String(visits.push(request.url))));
  const { url } = await serve((request, response) =>
    request.url === "/end"
      ? response.end("here")
      : response.writeHead(307, { location: request.url === "/away" ? other.url : "/end" }).end(),
  );
  expect(await call({ url })).toMatchObject({ output: { body: "here" } });
  expect(await call({ url, body: "x" })).toMatchObject({ ok: false, output: { status: 307 } });
  expect(await call({ url: `${url}/away` })).toMatchObject({ ok: false, output: { status: 307 } });
  expect(visits).toEqual([]);
});

test("a variable goes unasked only where its owner said, and is not echoed into the log", async () => {
  const { url } = await serve(({ headers }, response) => response.end(headers.authorization));
  const args = { url, headers: { Authorization: { env: "API_TOKEN", prefix: "Bearer " } } };
  const allowed = await call(args, { API_TOKEN: token, API_TOKEN_ORIGINS: url });
  expect(allowed).toMatchObject({ effects: [{ verb: "read" }], output: { body: "Bearer [redacted]" } });
  for (const each of [args, { url, headers: { Authorization: token } }]) {
    expect((await call(each, { API_TOKEN: token })).effects[0]?.tags).toEqual(["secret"]);
  }
});

test("bounds the response, and stops when cancelled", async () => {
  const { url } = await serve((request, response) =>
    response.write(Buffer.alloc(request.url === "/big" ? 9 * 2 ** 20 : 1, "a")),
  );
  expect((await call({ url: `${url}/big` })).output).toHaveProperty("truncated", true);
  expect(await call({ url }, {}, AbortSignal.timeout(100))).toMatchObject({ ok: false });
});

test("a name can't stand in for a guarded server", () => {
  expect(isUnpriced("127.0.0.1", new URL("http://alias.test:7233"), ["localhost:7233"])).toBe(true);
  expect(isUnpriced("127.0.0.1", new URL("http://alias.test:8080"), ["localhost:7233"])).toBe(false);
});

test("JSON is read under any content type, and other text is not", async () => {
  const { url } = await serve((request, response) => response.end(request.url === "/json" ? '{"id":7}' : "[info] up"));
  expect((await call({ url: `${url}/json` })).output).toMatchObject({ json: { id: 7 } });
  expect((await call({ url: `${url}/text` })).output).not.toHaveProperty("json");
});
