import { join } from "node:path";
import { replay } from "@qualm/runtime";
import { startServers } from "../infra/servers.mjs";
import type { Figure } from "../packages/lab/src/bench/figure.ts";
import { liveThrough, openWorker } from "../packages/runtime/src/testing/fleet-history.ts";
import { onScratchMachine } from "./scratch-machine.ts";

const decisionsLived = 100_000;
const seed = 7;

/** Takes a fleet through a long history on each database, and counts the verdicts that replay doesn't reproduce. */
export function measure(): Promise<Figure[]> {
  return onScratchMachine(async ({ cwd, env: machine }) => {
    const servers = await startServers({ directory: join(cwd, "../servers") });
    const databases = { SQLite: {}, Postgres: { QUALM_DATABASE_URL: servers.env.QUALM_DATABASE_URL } };
    const figures: Figure[] = [];
    try {
      for (const [database, settings] of Object.entries(databases)) {
        const env = { ...machine, ...settings, QUALM_HOME: join(cwd, "..", database) };
        await liveThrough(env, cwd, decisionsLived, seed);
        const { runtime, close } = await openWorker(env);
        const { decisions, changed } = await replay(runtime, {}).finally(close);
        figures.push(
          { case: `replay: ${database}, verdicts replayed`, value: decisions, unit: "verdicts" },
          { case: `replay: ${database}, verdicts that came out differently`, value: changed.length, unit: "verdicts" },
        );
      }
    } finally {
      await servers.crash();
    }
    return figures;
  });
}
