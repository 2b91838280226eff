// Builds the benchmarks and runs them with this script's arguments.
import { spawnSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { bundle } from "./bundle.mjs";

const folder = `node_modules/.cache/qualm-bench-${process.pid}`;
await bundle({ bench: "bench/main.ts", model: "bench/model.ts", "own-steps": "bench/own-steps.ts" }, folder);
const { status } = spawnSync(process.execPath, [`${folder}/lib/bench.js`, ...process.argv.slice(2)], {
  stdio: "inherit",
});
await rm(folder, { recursive: true });
process.exitCode = status ?? 1;
