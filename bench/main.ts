import { parseArgs } from "node:util";
import type { Figure } from "../packages/lab/src/bench/figure.ts";

type Suite = () => Promise<{ measure(): Promise<Figure[]> }>;

const suites: Record<string, Suite> = {
  console: () => import("./console.ts"),
  empathy: () => import("./empathy.ts"),
  audit: () => import("./audit.ts"),
  replay: () => import("./replay.ts"),
  "long-run": () => import("./long-run.ts"),
  scale: () => import("./scale.ts"),
  hook: () => import("./hook.ts"),
  gateway: () => import("./gateway.ts"),
  conformance: () => import("./conformance.ts"),
  capture: () => import("../packages/lab/src/bench/capture.ts"),
  sql: () => import("../packages/lab/src/bench/sql.ts"),
  check: () => import("../packages/lab/src/bench/check.ts"),
  trust: () => import("../packages/lab/src/bench/trust.ts"),
  plans: () => import("../packages/lab/src/bench/plans.ts"),
  memory: () => import("../packages/lab/src/bench/memory.ts"),
  affect: () => import("../packages/lab/src/bench/affect.ts"),
};

const stepKinds = ["steps", "write", "llm"] as const;
const known = [...stepKinds, "ways-in", ...Object.keys(suites)];

const { values, positionals } = parseArgs({
  options: { json: { type: "boolean" }, only: { type: "string" }, processor: { type: "boolean" } },
  allowPositionals: true,
});
const names = positionals.includes("all") ? known : positionals.length > 0 ? positionals : ["steps"];
const unknown = names.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no benchmark ${unknown}. Name "all", or some of: ${known.join(", ")}.`);

const kinds = stepKinds.filter((kind) => names.includes(kind));
for await (const row of kinds.length > 0 ? (await import("./steps.ts")).compare(kinds) : []) {
  const rates = `Qualm ${`${row.ours}`.padStart(6)} steps/s   ${row.peer.padEnd(15)} ${`${row.theirs}`.padStart(6)} steps/s`;
  console.log(values.json ? JSON.stringify(row) : `${row.case.padEnd(18)} ${rates}   ${row.ratio}×`);
}
if (names.includes("ways-in")) {
  const { measureWaysIn, tableHead, tableRow } = await import("./ways-in/matrix.ts");
  if (!values.json) console.log(tableHead);
  for await (const row of measureWaysIn(values)) console.log(values.json ? JSON.stringify(row) : tableRow(row));
}
for (const suite of names.flatMap((name) => suites[name] ?? [])) {
  for (const figure of await (await suite()).measure()) {
    const value = Number(figure.value.toPrecision(3));
    const text = `${figure.case.padEnd(72)} ${`${value}`.padStart(9)} ${figure.unit}`;
    console.log(values.json ? JSON.stringify({ ...figure, value }) : text);
  }
}
process.exit();
