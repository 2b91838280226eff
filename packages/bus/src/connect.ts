import { readFileSync } from "node:fs";
import {
  AuthorizationError,
  type ConnectionOptions,
  connect,
  credsAuthenticator,
  type NatsConnection,
  TimeoutError,
} from "@nats-io/transport-node";

/** What a NATS server may ask for beyond its URL. Files are read at each connection, so they can be renewed in place. */
export interface NatsAccess {
  tls?: { caFile?: string; certFile?: string; keyFile?: string };
  login?: Pick<ConnectionOptions, "user" | "pass" | "token">;
  credsFile?: string;
}

/** Connects, and from then on reconnects for ever. */
export async function connectToNats(url: string, { tls, login, credsFile }: NatsAccess = {}): Promise<NatsConnection> {
  const { protocol, host } = new URL(url);
  const hasTls = tls !== undefined || protocol === "tls:";
  try {
    return await connect({
      servers: host,
      name: "qualm",
      ...(credsFile ? { authenticator: credsAuthenticator(() => readCreds(credsFile)) } : (login ?? loginIn(url))),
      ...(hasTls ? { tls: { ...tls } } : {}),
      timeout: 2000,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
    });
  } catch (cause) {
    const explanation = explain(cause, hasTls);
    throw explanation ? new Error(explanation, { cause }) : cause;
  }
}

/** The client's own messages for these are a word or two. */
function explain(error: unknown, hasTls: boolean): string | undefined {
  if (error instanceof AuthorizationError) return "the server refused the credentials";
  if (!(error instanceof TimeoutError)) return undefined;
  // With TLS 1.3 the refusal comes after the handshake, and the client misses it.
  return `no answer in time${hasTls ? ", which is also how a server refuses a missing or wrong client certificate" : ""}`;
}

/** The client itself ignores credentials in a URL. */
function loginIn(url: string): NatsAccess["login"] {
  const { username, password } = new URL(url);
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  return pass ? { user, pass } : user ? { token: user } : {};
}

/** The client wants every line to end in a bare line feed, the last one too. */
function readCreds(path: string): Buffer {
  return Buffer.from(`${readFileSync(path, "utf8").replaceAll("\r", "")}\n`);
}
