// Installs the dependencies unless they are already those of the lock file.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  process.exitCode = spawnSync("npm", ["ci", "--include=dev", "--ignore-scripts"], { stdio: "inherit" }).status ?? 1;
}
