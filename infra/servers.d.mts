export type ServerName = "postgres" | "nats" | "temporal";

export type ServerVariables = {
  postgres: "QUALM_DATABASE_URL";
  nats: "QUALM_NATS_URL";
  temporal: "QUALM_TEMPORAL_ADDRESS";
};

export type ServersEnv<Name extends ServerName = ServerName> = Record<ServerVariables[Name], string>;

export interface Servers<Name extends ServerName = ServerName> {
  readonly env: ServersEnv<Name>;
  /** Starts a stopped server, or all of them, on the same port and with the same data. Resolves once it is ready. */
  start(name?: Name): Promise<void>;
  /** Shuts one server down cleanly, or all of them. Resolves once it has exited. */
  stop(name?: Name): Promise<void>;
  /** Ends one server, or all of them, with no chance to flush, so that the next start has to recover. */
  crash(name?: Name): Promise<void>;
  /** The servers whose process is alive. */
  running(): Name[];
}

/**
 * Starts real servers on free loopback ports, with their data and logs in `directory`. They die with this process.
 *
 * @example
 * const servers = await startServers({ directory, only: ["postgres"] });
 * const pool = new pg.Pool({ connectionString: servers.env.QUALM_DATABASE_URL });
 */
export function startServers<Name extends ServerName = ServerName>(options: {
  directory: string;
  only?: readonly Name[];
}): Promise<Servers<Name>>;
