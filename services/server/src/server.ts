import { once, setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { getRequestListener } from "@hono/node-server";
import { InputError, messageOf } from "@qualm/core";
import { guard, type Host, type Runtime } from "@qualm/runtime";
import { keepViewsWarm } from "@qualm/runtime/views";
import { createApi } from "./api.ts";
import { addConsoleFiles } from "./console/files.ts";
import { guardedApp, tokenDoor } from "./guards.ts";
import { KeptSessions } from "./kept-sessions.ts";
import { News } from "./news.ts";
import type { Services } from "./route.ts";
import { Tokens } from "./tokens.ts";
import { placeCursors, sendWebhooks } from "./webhooks/deliver.ts";
import { endpointsIn } from "./webhooks/endpoints.ts";

export interface ServerOptions {
  /** 0 takes a free one. */
  port: number;
  address?: string;
  /** Where people reach it, if that is through a name or a proxy. */
  url?: URL;
  /** The workspace of an agent whose profile names none. */
  folder: string;
  /** Requests a second, for each token. */
  rate?: number;
}

export interface RunningServer {
  url: string;
  tokens: Tokens;
  /** Ends the event streams, and lets the requests in hand finish. */
  close(): Promise<void>;
}

const requestTimeoutMs = 30_000;
const closingPatienceMs = 10_000;
const idleSweepMs = 20;
const mostConnections = 4096;

export function servicesFor(runtime: Runtime, host: Host, folder: string, stop: AbortSignal): Services {
  setMaxListeners(0, stop);
  return {
    runtime,
    host,
    folder,
    stop,
    tokens: new Tokens(runtime),
    news: new News(runtime.log),
    sessions: new KeptSessions(),
    hostedSessions: new KeptSessions(),
  };
}

/** Serves the API and sends webhooks. Driving runs is left to the caller. */
export async function startServer(runtime: Runtime, host: Host, options: ServerOptions): Promise<RunningServer> {
  const { address = "127.0.0.1", url: publicUrl, folder, rate = 200 } = options;
  const endpoints = endpointsIn(runtime.settings.env);
  const stop = new AbortController();
  const services = servicesFor(runtime, host, folder, stop.signal);
  const app = createApi(services, tokenDoor(services.tokens, rate), addConsoleFiles(guardedApp(publicUrl)));
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer({ requestTimeout: requestTimeoutMs }, listener);
  server.maxConnections = mostConnections;
  try {
    await once(server.listen(options.port, address), "listening");
  } catch (error) {
    throw new InputError(`The API can't be served on ${address}:${options.port}: ${messageOf(error)}`);
  }

  const bound = server.address() as AddressInfo;
  const owner = `the API on ${runtime.settings.host}:${bound.port}`;
  const addresses = addressesOf(bound);
  await guard(runtime, owner, publicUrl ? [...addresses, hostAndPort(publicUrl)] : addresses);
  const url = `http://${addresses[0]}`;
  await placeCursors(services, endpoints);
  const webhooks = sendWebhooks(services, endpoints, publicUrl?.origin ?? url);
  const warming = keepViewsWarm(runtime, stop.signal);
  return {
    url,
    tokens: services.tokens,
    async close() {
      stop.abort();
      await Promise.all([drain(server), webhooks, warming]);
      await guard(runtime, owner, []);
    },
  };
}

/** Every `host:port` that leads to the socket, the best for people first. */
function addressesOf({ address, port }: AddressInfo): string[] {
  const isWildcard = address === "0.0.0.0" || address === "::";
  const interfaces = Object.values(networkInterfaces()).flatMap((all = []) => all.map((each) => each.address));
  const hosts = isWildcard ? ["localhost", hostname(), ...interfaces] : [address, hostname()];
  return hosts.map((host) => `${host.includes(":") ? `[${host}]` : host}:${port}`);
}

function hostAndPort({ hostname, port, protocol }: URL): string {
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}

async function drain(server: Server): Promise<void> {
  const sweep = setInterval(() => server.closeIdleConnections(), idleSweepMs);
  const limit = setTimeout(() => server.closeAllConnections(), closingPatienceMs);
  await once(server.close(), "close");
  clearInterval(sweep);
  clearTimeout(limit);
}
