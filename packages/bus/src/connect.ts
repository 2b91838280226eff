import { readFileSync } from "node:fs";
import { type ConnectionOptions, connect, credsAuthenticator, ErrorCode, type NatsConnection, NatsError } from "nats";

/** What a NATS server may ask for beyond its URL. Files are read at each connection, so they can be renewed in place. */
export interface NatsAccess {
  tls?: { caFile?: string; certFile?: string; keyFile?: string };
  login?: Pick<ConnectionOptions, "user" | "pass" | "token">;
  credsFile?: string;
}

/** The client's own messages for these are a word or a code. */
const explanations: Record<string, string> = {
  [ErrorCode.AuthorizationViolation]: "the server refused the credentials",
  [ErrorCode.ServerOptionNotAvailable]: "TLS is asked for, and the server doesn't offer it",
  [ErrorCode.Timeout]: "no answer in time",
};
/** With TLS 1.3 the refusal comes after the handshake, and the client misses it. */
const timeoutWithTls = "no answer in time, which is also how a server refuses a missing or wrong client certificate";

/** Connects, and from then on reconnects for ever. */
export async function connectToNats(url: string, { tls, login, credsFile }: NatsAccess = {}): Promise<NatsConnection> {
  const { protocol, host, hostname } = new URL(url);
  // Without `host`, a server that is named by its IP address would have to show a certificate for localhost.
  const verified = { ...tls, host: hostname.replace(/^\[|\]$/g, "") };
  const hasTls = tls !== undefined || protocol === "tls:";
  try {
    return await connect({
      servers: host,
      name: "qualm",
      ...(credsFile ? { authenticator: credsAuthenticator(() => readCreds(credsFile)) } : (login ?? loginIn(url))),
      ...(hasTls ? { tls: verified } : {}),
      timeout: 2000,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
    });
  } catch (cause) {
    const code = cause instanceof NatsError ? cause.code : "";
    const explanation = hasTls && code === ErrorCode.Timeout ? timeoutWithTls : explanations[code];
    throw explanation ? new Error(explanation, { cause }) : cause;
  }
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
