import { homedir, hostname, userInfo } from "node:os";
import { join, resolve } from "node:path";
import type { NatsAccess } from "@qualm/bus";
import { InputError, withTildeAs } from "@qualm/core";
import type { LogLocation } from "@qualm/log";
import envPaths from "env-paths";
import { CredentialFiles } from "./access/credential-files.ts";
import { natsAccessIn } from "./access/nats.ts";
import { withVerifiedTls } from "./access/postgres.ts";
import { type TemporalAccess, temporalAccessIn } from "./access/temporal.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Settings {
  home: string;
  /** Names the workers that hold this machine's workspaces. */
  host: string;
  databaseUrl?: string;
  natsUrl?: string;
  natsAccess?: NatsAccess;
  temporal?: TemporalAccess;
  /** The certificates and keys for the servers, which no step may reach. */
  credentialFiles: string[];
  env: Environment;
}

export function readSettings(env: Environment): Settings {
  const databaseUrl = urlIn(env, "QUALM_DATABASE_URL", ["postgres:", "postgresql:"]);
  const natsUrl = urlIn(env, "QUALM_NATS_URL", ["nats:", "tls:"]);
  const address = env.QUALM_TEMPORAL_ADDRESS;
  if (address && !(databaseUrl && natsUrl)) {
    const missing = databaseUrl ? "QUALM_NATS_URL" : "QUALM_DATABASE_URL";
    throw new InputError(`QUALM_TEMPORAL_ADDRESS is set, and running on Temporal also needs ${missing}.`);
  }
  const files = new CredentialFiles();
  return {
    home: stateFolderIn(env),
    host: env.QUALM_HOST || hostname(),
    databaseUrl: databaseUrl && withVerifiedTls(databaseUrl, files),
    natsUrl,
    natsAccess: natsUrl ? natsAccessIn(env, natsUrl, files) : undefined,
    temporal: address ? temporalAccessIn(env, address, files) : undefined,
    credentialFiles: [...files.guarded],
    env,
  };
}

/** A unit file or an MCP client's JSON sets variables with no shell to expand a `~`. */
export function stateFolderIn({ QUALM_HOME, HOME }: Environment): string {
  return resolve(QUALM_HOME ? withTildeAs(HOME || homedir(), QUALM_HOME) : envPaths("qualm", { suffix: "" }).data);
}

export function logLocation({ home, databaseUrl }: Settings): LogLocation {
  return databaseUrl ? { url: databaseUrl } : { path: join(home, "log.db") };
}

function urlIn(env: Environment, name: string, schemes: [string, ...string[]]): string | undefined {
  const value = env[name];
  if (!value) return undefined;
  const url = value.includes("://") ? value : `${schemes[0]}//${value}`;
  // The value stays out of the message, as it may hold a password.
  if (!schemes.some((scheme) => url.startsWith(`${scheme}//`)))
    throw new InputError(`${name} must start with ${schemes[0]}//.`);
  return url;
}

/** The name that goes in the log for what a person does. */
export function personIn(env: Environment): string {
  return env.QUALM_USER || env.USER || userInfo().username;
}
