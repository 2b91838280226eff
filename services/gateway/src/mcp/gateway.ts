import { PassThrough } from "node:stream";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { clip, InputError, messageOf } from "@qualm/core";
import { openSession, type Runtime, type Session, workspaceFor } from "@qualm/runtime";
import { Relay } from "./relay.ts";
import { mostMessageBytes, nameOf, transportTo, type Upstream } from "./upstream.ts";

/** How long open requests may take once the client has hung up. */
const drainMs = 5000;
const longestWarning = 300;

export interface GatewayOptions {
  upstream: Upstream;
  /** The server's name in the policy and the log. */
  name?: string;
  agent?: string;
  folder: string;
  wait?: boolean;
}

/** Serves one client on standard input and output, until either side is gone. Throws if that is the server. */
export async function serveGateway(runtime: Runtime, options: GatewayOptions): Promise<void> {
  const { upstream, name = nameOf(upstream), agent, folder, wait } = options;
  workspaceFor(runtime, { agent, folder });

  // A client that only lists the tools leaves no run behind.
  let opening: Promise<Session> | undefined;
  async function open(): Promise<Session> {
    const opened = await openSession(runtime, { agent, folder, kind: "mcp", name: `MCP server ${name}` });
    runtime.warn(`Calls to the MCP server ${name} are logged as run ${opened.id}.`);
    return opened;
  }
  function session(): Promise<Session> {
    opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return opening;
  }

  // The transport would stop writing when its input ends, and the last requests are yet to be answered then.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const toClient = new StdioServerTransport(input, process.stdout, { maxBufferSize: mostMessageBytes });
  const toServer = transportTo(upstream, runtime.settings.env);
  const relay = new Relay({ runtime, session, wait, name, upstream, toClient, toServer });
  const ending = new Promise<"client" | "signal" | "server">((resolve) => {
    toServer.onclose = () => {
      relay.serverHasGone();
      resolve("server");
    };
    toClient.onclose = () => resolve("client");
    process.stdin.once("end", () => setImmediate(resolve, "client"));
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => resolve("signal"));
  });
  await toServer.start().catch((error: unknown) => {
    throw new InputError(`The MCP server can't be started: ${messageOf(error)}`);
  });
  toServer.onerror = (error) => runtime.warn(`From the MCP server: ${clip(error.message, longestWarning)}`);
  toClient.onerror = (error) => runtime.warn(`From the client: ${clip(error.message, longestWarning)}`);
  await toClient.start();

  const cause = await ending;
  await relay.drain(cause === "signal" ? 0 : drainMs);
  if (toServer instanceof StreamableHTTPClientTransport) await toServer.terminateSession().catch(() => {});
  await Promise.all([toServer.close(), toClient.close()]);
  if (cause === "server") throw new Error(`The MCP server ${name} has exited.`);
}
