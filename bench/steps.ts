import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startScriptedModel } from "@qualm/planner/scripted";
import { startServers } from "../infra/servers.mjs";
import { measureOwn, noOp } from "./own-steps.ts";
import { stepsInRun } from "./peers/rate.mjs";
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
  const model = await startScriptedModel(({ user: [goal = ""], results }) =>
    results.length < stepsInRun
      ? { calls: [{ tool: noOp.name, args: { path: `${results.length}-${/\d+\.txt/.exec(goal)?.[0]}` } }] }
      : "Done.",
  );
  const own = (env: Record<string, string>): Promise<Record<string, number>> =>
    measureOwn(
      { ...env, QUALM_HOME: mkdtempSync(join(root, "state-")), QUALM_KEY: "benchmark" },
      folder,
      model.model(),
      cases,
    );

  async function* against(
    peer: Order["peer"],
    ours: Record<string, Record<string, number>>,
  ): AsyncGenerator<Comparison> {
    const rates = await measurePeer({ peer, cases, folder, databaseUrl, temporalAddress, modelUrl: model.url });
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
    await Promise.all([servers.crash(), model.close()]);
    rmSync(root, { recursive: true });
  }
}
