import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Model } from "@qualm/core";
import { startServers } from "../infra/servers.mjs";
import { measureOwn, noOp } from "./own-steps.ts";
import { type Case, measurePeer, type Order } from "./peers.ts";

/** Durable steps a second, Qualm's and a peer's. */
export interface Comparison {
  case: string;
  peer: string;
  ours: number;
  theirs: number;
  ratio: number;
}

export async function* compare(kinds: Case["kind"][]): AsyncGenerator<Comparison> {
  const cases = kinds.flatMap((kind) => [32, 1].map((lanes) => ({ name: `${kind}-${lanes}`, kind, lanes })));
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const folder = join(root, "workspace");
  mkdirSync(folder);
  const servers = await startServers({ directory: join(root, "servers") });
  const { QUALM_DATABASE_URL: databaseUrl, QUALM_TEMPORAL_ADDRESS: temporalAddress } = servers.env;
  const modelProcess = fork(join(dirname(`${process.argv[1]}`), "model.js"), [noOp.name]);
  const [model] = (await once(modelProcess, "message")) as [Model];
  const own = (env: Record<string, string>): Promise<Record<string, number>> =>
    measureOwn({ ...env, QUALM_HOME: mkdtempSync(join(root, "state-")), QUALM_KEY: "benchmark" }, folder, model, cases);

  async function* against(
    peer: Order["peer"],
    ours: Record<string, Record<string, number>>,
  ): AsyncGenerator<Comparison> {
    const rates = await measurePeer({
      peer,
      cases,
      folder,
      databaseUrl,
      temporalAddress,
      modelUrl: `${model.baseUrl}`,
    });
    for (const [suffix, ownRates] of Object.entries(ours)) {
      for (const [name, theirs] of Object.entries(rates)) {
        const rate = ownRates[name] ?? Number.NaN;
        yield {
          case: name + suffix,
          peer,
          ours: Math.round(rate),
          theirs: Math.round(theirs),
          ratio: Number((rate / theirs).toFixed(2)),
        };
      }
    }
  }

  try {
    const onPostgres = await own({ QUALM_DATABASE_URL: databaseUrl });
    yield* against("dbos", { "": onPostgres, "-sqlite": await own({}) });
    yield* against("langgraph", { "": onPostgres });
    const onTemporal = await own(servers.env);
    yield* against("temporal-local", { "": onTemporal });
    yield* against("temporal", { "": onTemporal });
  } finally {
    modelProcess.disconnect();
    await servers.crash();
    rmSync(root, { recursive: true });
  }
}
