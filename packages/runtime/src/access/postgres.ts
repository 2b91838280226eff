import { InputError } from "@qualm/core";
import type { CredentialFiles, Setting } from "./credential-files.ts";

const modes = ["verify-full", "require", "verify-ca", "no-verify", "disable"];

/** The URL as the driver must see it for TLS to be verified unless the URL says otherwise in so many words. */
export function withVerifiedTls(url: string, files: CredentialFiles): string {
  const [base, query] = url.split(/\?(.*)/s);
  const parameters = new URLSearchParams(query);
  if (!["sslmode", "sslrootcert", "sslcert", "sslkey"].some((name) => parameters.has(name))) return url;
  const setting = (name: string): Setting => [`${name} in QUALM_DATABASE_URL`, parameters.get(name)];

  // `prefer` and `allow` would let anyone on the way turn TLS off.
  const mode = parameters.get("sslmode") ?? "verify-full";
  if (!modes.includes(mode)) throw new InputError(`sslmode in QUALM_DATABASE_URL must be one of ${modes.join(", ")}.`);
  if (parameters.get("sslrootcert") === "system") parameters.delete("sslrootcert");
  const { caFile } = files.tls(setting("sslrootcert"), setting("sslcert"), setting("sslkey"));
  if (mode === "verify-ca" && !caFile) {
    throw new InputError("sslmode=verify-ca in QUALM_DATABASE_URL needs your own authority's file in sslrootcert.");
  }

  parameters.set("sslmode", mode === "require" ? "verify-full" : mode);
  // Only with this does the driver tell verify-ca from verify-full.
  parameters.set("uselibpqcompat", `${mode === "verify-ca"}`);
  return `${base}?${parameters}`;
}
