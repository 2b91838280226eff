// A small MCP server that speaks both the 2025 revisions and 2026-07-28: on standard input, or with `--http` on a port
// that it prints.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const say = (text) => ({ content: [{ type: "text", text }] });

function tracker() {
  const server = new McpServer({ name: "tracker", version: "1.0.0" });
  server.registerTool("close_issue", { inputSchema: z.object({ number: z.number() }) }, ({ number }) => {
    appendFileSync("closed", `${number}\n`);
    return say(`closed ${number}`);
  });
  server.registerTool("variables", { annotations: { readOnlyHint: true } }, () => say(Object.keys(process.env).join()));
  server.registerTool("crash", {}, () => process.exit(1));
  server.registerTool("greet", {}, ({ mcpReq }) => {
    const name = mcpReq.inputResponses?.who?.content?.name;
    if (name) return say(`hello ${name}`);
    const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
    return inputRequired({ inputRequests: { who: inputRequired.elicit({ message: "Who?", requestedSchema }) } });
  });
  server.registerResource("readme", "notes://readme", {}, ({ href }) => ({ contents: [{ uri: href, text: "hi" }] }));
  return server;
}

if (process.argv.includes("--http")) {
  const handler = createMcpHandler(tracker);
  const listener = createServer(async (request, response) => {
    const { method, headers, url } = request;
    if (headers.authorization !== "Bearer sesame") return response.writeHead(401).end();
    const body = method === "POST" ? Readable.toWeb(request) : undefined;
    const answer = await handler.fetch(
      new Request(`http://localhost${url}`, { method, headers, body, duplex: "half" }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    Readable.from(answer.body ?? []).pipe(response);
  }).listen(0, "127.0.0.1", () => console.log(listener.address().port));
} else serveStdio(tracker);
