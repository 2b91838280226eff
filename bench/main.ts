import { parseArgs } from "node:util";
import type { Figure } from "../packages/lab/src/bench/figure.ts";

type Suite = () => Promise<{ measure(): Promise<Figure[]> }>;

const suites: Record<string, Suite> = {
  steps: () => import("./steps.ts"),
  empathy: () => import("./empathy.ts"),
  "long-run": () => import("./long-run.ts"),
  capture: () => import("../packages/lab/src/bench/capture.ts"),
  sql: () => import("../packages/lab/src/bench/sql.ts"),
  check: () => import("../packages/lab/src/bench/check.ts"),
  plans: () => import("../packages/lab/src/bench/plans.ts"),
  affect: () => import("../packages/lab/src/bench/affect.ts"),
};

const { values, positionals } = parseArgs({ options: { json: { type: "boolean" } }, allowPositionals: true });
const names = positionals.includes("all") ? Object.keys(suites) : positionals;

for (const name of names.length > 0 ? names : ["steps"]) {
  const suite = suites[name];
  if (!suite)
    throw new Error(`There is no benchmark ${name}. Name "all", or some of: ${Object.keys(suites).join(", ")}.`);
  for (const figure of await (await suite()).measure()) {
    const value = Number(figure.value.toPrecision(3));
    console.log(
      values.json
        ? JSON.stringify({ ...figure, value })
        : `${figure.case.padEnd(72)} ${`${value}`.padStart(9)} ${figure.unit}`,
    );
  }
}
process.exit();
