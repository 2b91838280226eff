// Installs the dependencies unless they are already those of the lock file.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const lacksBuildTools = !existsSync("node_modules/esbuild");

if (lacksBuildTools || changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  // The flags of an npm command that led here are handed down in the environment.
  const flags = ["--include=dev", "--ignore-scripts", "--global=false", "--dry-run=false"];
  process.exitCode = spawnSync("npm", ["ci", ...flags], { stdio: "inherit" }).status ?? 1;
}
