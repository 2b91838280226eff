import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

/** Installs a package that only a benchmark needs, outside the project's dependencies. Returns its folder. */
export function fetchPackage(name: string, version: string): string {
  const prefix = resolve("node_modules/.cache/qualm-bench-packages", `${name}@${version}`);
  const folder = join(prefix, "node_modules", name);
  if (!existsSync(folder)) {
    const options = ["--prefix", prefix, "--ignore-scripts", "--no-save", "--loglevel=error"];
    execFileSync("npm", ["install", ...options, `${name}@${version}`], { stdio: ["ignore", 2, 2] });
  }
  return folder;
}
