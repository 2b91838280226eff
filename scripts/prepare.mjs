// npm's `prepare`: builds when the package is packed, linked, or installed from git.
import { execFileSync } from "node:child_process";

const { npm_command: command, npm_config_local_prefix: project, npm_config_global: isGlobal } = process.env;

// npm also calls this after installing the checkout's own dependencies, where a build is asked for separately.
const isOwnInstall = ["ci", "install"].includes(command) && project === process.cwd() && isGlobal !== "true";

// Not through Turbo, whose cache restores files without removing those of an older build.
for (const script of isOwnInstall ? [] : ["scripts/install.mjs", "scripts/build.mjs"]) {
  // `npm pack` prints the archive's name on standard output, and scripts read it there.
  execFileSync(process.execPath, [script], { stdio: ["ignore", 2, 2] });
}
