// npm's `prepare`: builds when the package is packed, linked, or installed from git.
import { execFileSync } from "node:child_process";

const { env } = process;
const isGlobal = env.npm_config_global === "true";

// npm hands --global down to the install that it runs in its clone, and would leave a link to that clone once it is gone.
if (isGlobal && env._PACOTE_NO_PREPARE_ && env.npm_config_install_links !== "true") {
  console.error("npm can install Qualm globally from git only with --install-links. Run the command again with that.");
  process.exit(1);
}

// npm also calls this after installing the checkout's own dependencies, where a build is asked for separately.
const isOwnInstall =
  ["ci", "install"].includes(env.npm_command) && env.npm_config_local_prefix === process.cwd() && !isGlobal;

// Not through Turbo, whose cache restores files without removing those of an older build.
for (const script of isOwnInstall ? [] : ["scripts/install.mjs", "scripts/build.mjs"]) {
  // `npm pack` prints the archive's name on standard output, and scripts read it there.
  execFileSync(process.execPath, [script], { stdio: ["ignore", 2, 2] });
}
