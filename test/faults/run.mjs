// `npm run faults`: builds the fault suite, runs it, and prints a report for each set-up.
import { randomInt } from "node:crypto";
import { rm } from "node:fs/promises";
import { parseArgs } from "node:util";
import { buildSuite, buildWithout, runSuite } from "./build.mjs";

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "100" },
    faults: { type: "string", default: "20" },
    seed: { type: "string", default: `${randomInt(1e6)}` },
    "set-up": { type: "string", multiple: true, default: ["embedded", "cluster"] },
    only: { type: "string", multiple: true },
    without: { type: "string" },
    verbose: { type: "boolean" },
  },
});
const [runs, faults, seed] = ["runs", "faults", "seed"].map((name) => {
  if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number.`);
  return Number(values[name]);
});

const folder = `node_modules/.cache/qualm-faults-${process.pid}`;
try {
  await buildSuite(folder);
  const program = values.without && (await buildWithout(values.without, folder));
  for (const setUp of program ? ["embedded"] : values["set-up"]) {
    const report = await runSuite(folder, {
      setUp,
      runs,
      faults,
      seed,
      program,
      only: values.only,
      isVerbose: values.verbose,
    });
    console.log(JSON.stringify(report, null, 2));
    if (report.violations.length > 0) process.exitCode = 1;
  }
} finally {
  await rm(folder, { recursive: true, force: true });
}
