import { InputError } from "@qualm/core";
import type { Environment } from "../settings.ts";
import type { CredentialFiles, Setting, TlsFiles } from "./credential-files.ts";

export interface TemporalAccess {
  address: string;
  namespace: string;
  tls?: TlsFiles & { serverName?: string };
  apiKey?: string;
}

export function temporalAccessIn(env: Environment, address: string, files: CredentialFiles): TemporalAccess {
  // Messages quote the address, so it must not be able to hold a password.
  if (!/^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?$/i.test(address)) {
    throw new InputError("QUALM_TEMPORAL_ADDRESS must be HOST:PORT, with no scheme. For TLS, set QUALM_TEMPORAL_TLS.");
  }
  const apiKey = env.QUALM_TEMPORAL_API_KEY?.trim() || undefined;
  // gRPC would quote the key in its own complaint.
  if (apiKey && /[^!-~]/.test(apiKey)) {
    throw new InputError("QUALM_TEMPORAL_API_KEY holds a space, or a character that is not printable ASCII.");
  }
  const setting = (part: string): Setting => [`QUALM_TEMPORAL_TLS_${part}`, env[`QUALM_TEMPORAL_TLS_${part}`]];
  const tls = {
    ...files.tls(setting("CA"), setting("CERT"), setting("KEY")),
    serverName: env.QUALM_TEMPORAL_TLS_SERVER_NAME || undefined,
  };
  const isImplied = Boolean(apiKey) || Object.values(tls).some(Boolean);

  const wish = env.QUALM_TEMPORAL_TLS?.toLowerCase() || `${isImplied}`;
  if (!["true", "1", "false", "0"].includes(wish)) throw new InputError("QUALM_TEMPORAL_TLS must be true or false.");
  const hasTls = wish === "true" || wish === "1";
  if (isImplied && !hasTls) {
    throw new InputError("QUALM_TEMPORAL_TLS is off, but Temporal's API key or another of its TLS settings is set.");
  }
  return { address, namespace: env.QUALM_TEMPORAL_NAMESPACE || "default", tls: hasTls ? tls : undefined, apiKey };
}
