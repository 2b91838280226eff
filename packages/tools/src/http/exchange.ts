import { lookup } from "node:dns";
import type { IncomingMessage } from "node:http";
import type { LookupFunction } from "node:net";
import { networkInterfaces } from "node:os";
import { messageOf, type Place } from "@qualm/core";
import { isMetadataHost, serverOf } from "@qualm/effects";
import type { Prepared } from "./request.ts";

const mostResponseBytes = 8 * 2 ** 20;
const longestSilenceMs = 300_000;

export interface Response {
  status: number;
  headers: IncomingMessage["headers"];
  body: Buffer;
  isTruncated: boolean;
}

/** The request failed before any of it could have reached a server. */
export class NotSent extends Error {}

/** Whether a name that looked harmless leads to an address that would have been priced differently. */
export function isUnpriced(address: string, url: URL, guarded: Place["guarded"]): boolean {
  if (isMetadataHost(address)) return !isMetadataHost(url.hostname);
  const isOwn = Object.values(networkInterfaces()).some((list) => list?.some((each) => each.address === address));
  const resolved = new URL(url);
  return [address, ...(isOwn ? ["localhost"] : [])].some((host) => {
    resolved.hostname = host.includes(":") ? `[${host}]` : host;
    return guarded.some((each) => serverOf(each) === serverOf(resolved.origin));
  });
}

/** Checks the very addresses that the socket will use, so that a second answer from DNS can't differ. */
function checkedLookup(url: URL, guarded: Place["guarded"]): LookupFunction {
  return (host, options, done) =>
    lookup(host, options, (error, found, family) => {
      const addresses = error ? [] : typeof found === "string" ? [found] : found.map(({ address }) => address);
      const unpriced = addresses.find((address) => isUnpriced(address, url, guarded));
      done(unpriced ? new Error(`${host} leads to ${unpriced}, which the call did not name`) : error, found, family);
    });
}

async function readBody(message: IncomingMessage): Promise<Pick<Response, "body" | "isTruncated">> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of message) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > mostResponseBytes) break;
  }
  return { body: Buffer.concat(chunks, Math.min(length, mostResponseBytes)), isTruncated: length > mostResponseBytes };
}

/** One request on a connection of its own, which is what tells a request that was never sent from one that was lost. */
export async function exchange(
  { url: address, method, headers, body }: Prepared,
  guarded: Place["guarded"],
  signal: AbortSignal,
): Promise<Response> {
  const url = new URL(address);
  const isSecure = url.protocol === "https:";
  const { request } = await (isSecure ? import("node:https") : import("node:http"));
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    let isConnected = false;
    const options = { method, signal, agent: false, timeout: longestSilenceMs, lookup: checkedLookup(url, guarded) };
    const outgoing = request(url, { ...options, headers: { "user-agent": "qualm", ...headers, ...length } }, resolve);
    outgoing
      .on("socket", (socket) =>
        socket.once(isSecure ? "secureConnect" : "connect", () => {
          isConnected = true;
        }),
      )
      .on("timeout", () => outgoing.destroy(new Error(`The server was silent for ${longestSilenceMs / 1000} s.`)))
      .on("error", (error) => reject(isConnected ? error : new NotSent(messageOf(error))))
      .end(body);
  });
  return { status: message.statusCode ?? 0, headers: message.headers, ...(await readBody(message)) };
}
