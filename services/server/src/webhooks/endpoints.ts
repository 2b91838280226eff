import { InputError } from "@qualm/core";
import { sha256 } from "@qualm/log";
import type { Environment } from "@qualm/runtime";

export interface Endpoint {
  url: URL;
  form: "json" | "slack";
  /** Signs what is sent. Slack's URL is its own secret. */
  key?: Buffer;
  /** Stands for the URL, which may hold a secret, in messages and metrics. */
  label: string;
  /** The name under which its place in the log is kept. */
  cursor: string;
}

const shortestKeyBytes = 16;
const mostOfForm = 16;

/** They are `QUALM_` variables because no step ever sees those. */
export function endpointsIn(env: Environment): Endpoint[] {
  const signed = endpointsOf(env, "QUALM_WEBHOOK_URL", "json");
  const key = signed.length > 0 ? keyOf(env.QUALM_WEBHOOK_SECRET ?? "") : undefined;
  return [...signed.map((endpoint) => ({ ...endpoint, key })), ...endpointsOf(env, "QUALM_SLACK_WEBHOOK_URL", "slack")];
}

function endpointsOf(env: Environment, variable: string, form: Endpoint["form"]): Endpoint[] {
  const written = [...new Set(env[variable]?.match(/\S+/g))];
  if (written.length > mostOfForm) throw new InputError(`${variable} holds at most ${mostOfForm} URLs.`);
  return written.map((text) => {
    const url = URL.parse(text);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
      throw new InputError(
        `${variable} holds http:// or https:// URLs without a user or password, with spaces between.`,
      );
    const id = sha256(`${form} ${url}`).slice(0, 8);
    return { url, form, label: `${url.host}#${id}`, cursor: `webhook ${id}` };
  });
}

function keyOf(secret: string): Buffer {
  const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : Buffer.from(secret);
  if (key.length >= shortestKeyBytes) return key;
  throw new InputError(
    `QUALM_WEBHOOK_URL needs a QUALM_WEBHOOK_SECRET of ${shortestKeyBytes} bytes or more: whsec_$(openssl rand -base64 32).`,
  );
}
