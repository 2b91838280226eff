import type { NatsAccess } from "@qualm/bus";
import { InputError } from "@qualm/core";
import type { Environment } from "../settings.ts";
import type { CredentialFiles, Setting } from "./credential-files.ts";

export function natsAccessIn(env: Environment, url: string, files: CredentialFiles): NatsAccess {
  if (!URL.canParse(url) || /%(?![\da-f]{2})/i.test(url)) {
    throw new InputError("QUALM_NATS_URL is not one URL. Percent-encode its password, or use QUALM_NATS_PASSWORD.");
  }
  const setting = (name: string): Setting => [name, env[name]];
  const { QUALM_NATS_USER: user, QUALM_NATS_PASSWORD: pass, QUALM_NATS_TOKEN: token } = env;
  const { username, password } = new URL(url);
  if (Boolean(user) !== Boolean(pass)) {
    throw new InputError("Set both QUALM_NATS_USER and QUALM_NATS_PASSWORD, or neither.");
  }
  const ways = [
    (username || password) && "QUALM_NATS_URL",
    ...["QUALM_NATS_USER", "QUALM_NATS_TOKEN", "QUALM_NATS_CREDS"].filter((name) => env[name]),
  ].filter(Boolean);
  if (ways.length > 1) throw new InputError(`${ways.join(" and ")} each hold credentials for NATS. Keep one.`);

  const tls = files.tls(setting("QUALM_NATS_TLS_CA"), setting("QUALM_NATS_TLS_CERT"), setting("QUALM_NATS_TLS_KEY"));
  return {
    tls: tls.caFile || tls.certFile ? tls : undefined,
    login: user ? { user, pass } : token ? { token } : undefined,
    credsFile: files.natsCreds(setting("QUALM_NATS_CREDS")),
  };
}
