import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** An HTTP service on loopback that records its requests. `answer` may return `{ status, body }`, or never. */
export async function startService(answer = () => ({})) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = { method: request.method, path: request.url, headers: request.headers, body: await text(request) };
    requests.push(seen);
    const { status = 200, body = {} } = (await answer(seen, requests.length)) ?? {};
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    calls: () => requests.map(({ method, path }) => `${method} ${path}`),
    step: (method, path, more = {}) => ({ tool: "http", args: { method, url: `${url}${path}` }, ...more }),
  };
}
