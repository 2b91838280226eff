// The conformance suite speaks only HTTP. This prints a URL, and starts its arguments as a stdio server for each session.
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { serveOverHttp } from "./http-front.mjs";

/** The suite's scenarios run in turn, and leave their sessions open. */
const mostServers = 3;
const [command, ...args] = process.argv.slice(2);
const servers = [];

const url = await serveOverHttp(async (front) => {
  const server = new StdioClientTransport({ command, args, env: process.env, stderr: "ignore" });
  if (servers.push(server) > mostServers) void servers.shift().close();
  let relatedRequestId;
  front.onmessage = (message) => {
    if (message.method && "id" in message) relatedRequestId = message.id;
    server.send(message).catch(() => {});
  };
  server.onmessage = (message) => front.send(message, { relatedRequestId }).catch(() => {});
  await server.start();
});
console.log(url);
