import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

/** Serves streamable HTTP on loopback, and returns the URL. `connect` gets the transport of each new session. */
export async function serveOverHttp(connect) {
  const sessions = new Map();
  const listener = createServer(async (request, response) => {
    if (!/^(localhost|127\.0\.0\.1):/.test(request.headers.host)) return response.writeHead(403).end();
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
      await connect(transport);
    }
    await transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  return `http://127.0.0.1:${listener.address().port}/mcp`;
}
