import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseEnv, promisify } from "node:util";
import type { TestProject } from "vitest/node";
import { type ServersEnv, startServers } from "../../infra/servers.mjs";

const SERVERS_SCRIPT = fileURLToPath(new URL("../../infra/servers.mjs", import.meta.url));

/** Gives the `servers` project real servers: those running in `QUALM_TEST_SERVERS`, or else a throwaway set. */
export default async function setUp(project: TestProject): Promise<(() => Promise<void>) | undefined> {
  const shared = process.env.QUALM_TEST_SERVERS;
  if (shared) {
    const { stdout } = await promisify(execFile)(process.execPath, [SERVERS_SCRIPT, "status", shared]);
    project.provide("servers", { ...parseEnv(stdout) } as ServersEnv);
    return undefined;
  }

  // A failed start leaves the directory, since the error points at the logs in it.
  const directory = await mkdtemp(join(tmpdir(), "qualm-servers-"));
  const servers = await startServers({ directory });
  project.provide("servers", servers.env);
  return async () => {
    await servers.crash();
    await rm(directory, { recursive: true });
  };
}
