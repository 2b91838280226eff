import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Model } from "@qualm/core";
import { startServers } from "../infra/servers.mjs";
import { percentile } from "../packages/lab/src/bench/figure.ts";
import { type Engine, type Round, type SetUp, startEngine } from "./engine.ts";
import { noOp } from "./no-op.ts";

/** Durable steps a second, Qualm's and a peer's, each the median of its rounds. */
export interface Comparison {
  case: string;
  peer: string;
  ours: number;
  theirs: number;
  ratio: number;
}

/** How to start each engine. Qualm's are named by what they add to the name of a case. */
interface Contest {
  ours: Record<string, Entrant>;
  peers: Record<string, Entrant>;
}

type Entrant = { program: string } & Pick<SetUp, "env" | "localActivities">;

const stepsInRun = 20;
const rounds = 5;
const roundMs = 2000;
const warmUpMs = 3000;
/** A lane finishes its run, and 32 of those take the slowest peer half a minute. */
const mostLanesInWarmUp = 8;

const peersFolder = "bench/peers";
const built = (name: string): string => join(dirname(`${process.argv[1]}`), `${name}.js`);
const peer = (name: string): string => join(peersFolder, `${name}.mjs`);

const inProcess = ({ QUALM_DATABASE_URL = "" }: SetUp["env"]): Contest => {
  const env = { QUALM_DATABASE_URL };
  return {
    ours: { "": { program: built("own-steps"), env }, "-sqlite": { program: built("own-steps"), env: {} } },
    peers: { dbos: { program: peer("dbos"), env }, langgraph: { program: peer("langgraph"), env } },
  };
};

const onTemporal = (env: SetUp["env"]): Contest => ({
  ours: { "": { program: built("own-steps"), env } },
  peers: {
    temporal: { program: peer("temporal"), env },
    "temporal-local": { program: peer("temporal"), env, localActivities: true },
  },
});

export async function* compare(kinds: Round["kind"][]): AsyncGenerator<Comparison> {
  if (!existsSync(join(peersFolder, "node_modules"))) {
    execFileSync("npm", ["ci", "--ignore-scripts", "--workspaces=false"], {
      cwd: peersFolder,
      stdio: ["ignore", 2, 2],
    });
  }
  const modelProcess = fork(built("model"), [noOp.name, `${stepsInRun}`]);
  try {
    const [model] = (await once(modelProcess, "message")) as [Model];
    for (const contestOn of [inProcess, onTemporal]) yield* hold(contestOn, kinds, model);
  } finally {
    modelProcess.disconnect();
  }
}

/** Each contest has new servers, or a cluster's worker would begin by publishing all that the last one logged. */
async function* hold(
  contestOn: (servers: SetUp["env"]) => Contest,
  kinds: Round["kind"][],
  model: Model,
): AsyncGenerator<Comparison> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-bench-")));
  const folder = join(root, "workspace");
  mkdirSync(folder);
  const servers = await startServers({ directory: join(root, "servers") });
  const { ours, peers } = contestOn(servers.env);
  const engines = new Map<Entrant, Engine>();
  try {
    for (const entrant of [...Object.values(ours), ...Object.values(peers)]) {
      const env = { ...entrant.env, QUALM_HOME: mkdtempSync(join(root, "state-")), QUALM_KEY: "benchmark" };
      engines.set(entrant, await startEngine(entrant.program, { ...entrant, env, folder, model, stepsInRun }));
    }
    for (const kind of kinds) {
      for (const lanes of [32, 1]) {
        const rateOf = await takeTurns(engines, kind, lanes);
        for (const [suffix, own] of Object.entries(ours)) {
          for (const [name, other] of Object.entries(peers)) {
            yield comparison(`${kind}-${lanes}${suffix}`, name, rateOf(own), rateOf(other));
          }
        }
      }
    }
  } finally {
    for (const engine of engines.values()) await engine.stop();
    await servers.crash();
    rmSync(root, { recursive: true });
  }
}

/** A shared machine's speed can halve within a minute. Short turns expose all engines to the same changes. */
async function takeTurns(
  engines: Map<Entrant, Engine>,
  kind: Round["kind"],
  lanes: number,
): Promise<(entrant: Entrant) => number> {
  const rates = new Map<Entrant, number[]>();
  for (const engine of engines.values()) {
    await engine.stepsPerSecond({ kind, lanes: Math.min(lanes, mostLanesInWarmUp), milliseconds: warmUpMs });
  }
  for (let round = 0; round < rounds; round++) {
    for (const [entrant, engine] of engines) {
      const rate = await engine.stepsPerSecond({ kind, lanes, milliseconds: roundMs });
      rates.set(entrant, [...(rates.get(entrant) ?? []), rate]);
    }
  }
  return (entrant) => percentile(rates.get(entrant) ?? [], 0.5);
}

function comparison(name: string, peer: string, ours: number, theirs: number): Comparison {
  const ratio = Number((ours / theirs).toFixed(2));
  return { case: name, peer, ours: Math.round(ours), theirs: Math.round(theirs), ratio };
}
