#!/usr/bin/env node
// Starts Postgres, NATS and Temporal natively. Runs on bare Node: no build and no npm dependency.
import { existsSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runCommand } from "./servers/command.mjs";

export { startServers } from "./servers/start-servers.mjs";

const script = process.argv[1];
if (script && existsSync(script) && realpathSync(script) === fileURLToPath(import.meta.url)) {
  process.exitCode = await runCommand(process.argv.slice(2));
}
