import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { bundle, bundleModules } from "../../scripts/bundle.mjs";

/** Each safeguard, and the patch of the source that takes it out. */
const safeguards = {
  "log-first": {
    file: "packages/runtime/src/steps/act.ts",
    find: /(const \{ failedTries \} = run;\s+)await run\.commit\(\);/,
    put: "$1",
  },
  locks: { file: "packages/log/src/locks/file-locks.ts", find: /!tryLock\(descriptor, \{ shared \}\)/, put: "false" },
  "unknown-outcome": { file: "packages/runtime/src/steps/recover.ts", find: /!act\.idempotent/, put: "false" },
  "own-state": { file: "packages/core/src/gate/verdict.ts", find: /governing\.length > 0/, put: "false" },
  "bound-approval": {
    file: "packages/runtime/src/steps/approval.ts",
    find: /grant\.fingerprint === fingerprint/,
    put: "true",
  },
};

/** Builds the command and the suite into a folder. */
export function buildSuite(folder) {
  return bundle({ faults: "test/faults/main.ts", preload: "test/faults/preload.ts" }, folder);
}

/** Builds the command without one safeguard, for the embedded set-up, and returns its path. */
export async function buildWithout(name, folder) {
  if (!Object.hasOwn(safeguards, name)) throw new Error(`Name one of: ${Object.keys(safeguards).join(", ")}.`);
  const { file, find, put } = safeguards[name];
  const source = await readFile(file, "utf8");
  if (!find.test(source)) throw new Error(`The patch for ${name} no longer applies to ${file}.`);
  const patched = { contents: source.replace(find, put), loader: "ts" };
  const patch = { name, setup: ({ onLoad }) => onLoad({ filter: new RegExp(`${file}$`) }, () => patched) };
  const outdir = resolve(folder, `without-${name}`);
  await bundleModules({}, outdir, [patch]);
  return join(outdir, "main.js");
}

/** Runs the built suite on one set-up and returns its report. It has a disk to fill only in a mount namespace. */
export async function runSuite(folder, options) {
  const unshare = ["--mount", ...(process.getuid?.() === 0 ? [] : ["--map-current-user", "--keep-caps"])];
  const mayMount = spawnSync("unshare", [...unshare, "true"]).status === 0;
  const suite = [process.execPath, resolve(folder, "lib/faults.js"), JSON.stringify({ ...options, mayMount })];
  const [command, ...args] = mayMount ? ["unshare", ...unshare, ...suite] : suite;
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const [report, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (code !== 0) throw new Error(`The suite itself failed, with exit code ${code}.`);
  return JSON.parse(report);
}
