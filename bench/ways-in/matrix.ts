import { percentile } from "../../packages/lab/src/bench/figure.ts";
import { onScratchMachine, type ScratchMachine } from "../scratch-machine.ts";
import { openCli } from "./cli.ts";
import { type Feature, features, type Trial } from "./features.ts";
import { openHook } from "./hook.ts";
import { openHttp } from "./http.ts";
import { Inputs } from "./inputs.ts";
import { openMcp } from "./mcp.ts";
import { processorMs } from "./processor-time.ts";
import { openSdk } from "./sdk.ts";
import type { OpenWay, Operations, Way } from "./way.ts";

const ways = { CLI: openCli, SDK: openSdk, HTTP: openHttp, MCP: openMcp, Hook: openHook };
const rounds = { fewest: 3, most: 30, enoughMs: 200 };

export interface MatrixOptions {
  /** Only the features and ways whose names, as in "Undo: SDK", match this. */
  only?: string;
  /** By processor time instead of the clock. */
  processor?: boolean;
}

export interface Row extends Pick<Feature, "sizes" | "unit"> {
  feature: string;
  /** For each way in that offers the feature, the median at each size. */
  ms: Record<string, number[]>;
}

export async function* measureWaysIn({ only = "", processor }: MatrixOptions): AsyncGenerator<Row> {
  const clockOf = ({ pid }: Way) =>
    processor ? () => processorMs(process.pid) + (pid ? processorMs(pid) : 0) : () => performance.now();
  const offers = await offersOfWays();
  for (const feature of features) {
    const ms: Row["ms"] = {};
    for (const [name, open] of Object.entries(ways)) {
      if (!offers.get(name)?.includes(feature.needs) || !RegExp(only, "i").test(`${feature.name}: ${name}`)) continue;
      ms[name] = await withWay(open, (way, machine) => mediansOf(feature, way as Operations, machine, clockOf(way)));
    }
    if (Object.keys(ms).length > 0) yield { feature: feature.name, sizes: feature.sizes, unit: feature.unit, ms };
  }
}

async function offersOfWays(): Promise<Map<string, string[]>> {
  const offers = new Map<string, string[]>();
  for (const [name, open] of Object.entries(ways))
    offers.set(name, await withWay(open, async (way) => Object.keys(way)));
  return offers;
}

function withWay<Result>(open: OpenWay, work: (way: Way, machine: ScratchMachine) => Promise<Result>): Promise<Result> {
  return onScratchMachine(async (machine) => {
    const way = await open(machine);
    return work(way, machine).finally(() => way.close?.());
  });
}

async function mediansOf(feature: Feature, way: Operations, machine: ScratchMachine, now: () => number) {
  const inputs = new Inputs();
  const medians: number[] = [];
  for (const [index, size] of feature.sizes.entries()) {
    const samples: number[] = [];
    const time: Trial["time"] = async (work) => {
      const start = now();
      const result = await work();
      samples.push(now() - start);
      return result;
    };
    const trial: Trial = { way, machine, inputs, size, time };
    trial.prepared = await feature.prepare?.(trial, size - (feature.sizes[index - 1] ?? 0));
    // The first round loads code and catches up with what was prepared, and must not use up the time.
    await feature.round(trial);
    const deadline = now() + rounds.enoughMs;
    while (samples.length < rounds.fewest || (samples.length < rounds.most && now() < deadline))
      await feature.round(trial);
    medians.push(Number(percentile(samples, 0.5).toPrecision(2)));
  }
  return medians;
}

const tableLine = (cells: string[]): string => `| ${cells.join(" | ")} |`;
const triple = (values: number[] = []): string => values.map((value) => value.toLocaleString("en")).join(" / ");
const columns = ["Milliseconds", "Small / usual / ten times", ...Object.keys(ways)];

export const tableHead = `${tableLine(columns)}\n${tableLine(columns.map(() => "---"))}`;

export function tableRow({ feature, sizes, unit, ms }: Row): string {
  return tableLine([feature, `${triple(sizes)} ${unit}`, ...Object.keys(ways).map((name) => triple(ms[name]))]);
}
