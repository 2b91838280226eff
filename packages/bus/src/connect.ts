import { connect, type NatsConnection } from "nats";

/** Connects, and from then on reconnects for ever. The client itself ignores credentials in a URL. */
export function connectToNats(url: string): Promise<NatsConnection> {
  const { protocol, host, username, password } = new URL(url);
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  return connect({
    servers: host,
    name: "qualm",
    ...(pass ? { user, pass } : user ? { token: user } : {}),
    ...(protocol === "tls:" ? { tls: {} } : {}),
    timeout: 2000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
  });
}
