// Installs the last commit in each way that users do, with the Node and npm on the PATH, and uses what was installed.
// Arguments choose among the ways.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { startServers } from "../infra/servers.mjs";
import { checkCommand, checkContents, checkSdk, execute } from "./check-package-installed.mjs";

const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-package-")));
const clone = join(root, "clone");
const gitUrl = `git+${pathToFileURL(clone)}`;
// `npm run` puts the checkout's tools on the PATH, and says which project this is. A user has neither.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(?:QUALM_|npm_(?!config_(?:registry|cache)))/.test(name)),
  ),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(":"),
};

async function npm(cwd, ...args) {
  const { stdout, stderr } = await execute("npm", args, { cwd, env });
  assert.doesNotMatch(stderr, /EBADENGINE/);
  return stdout.trim();
}

async function checkInstalled(installed, program, scratch) {
  checkContents(installed, root);
  const servers = await startServers({ directory: join(scratch, "servers") });
  await checkCommand(program, scratch, servers.env).finally(() => servers.crash());
}

async function checkDependency(scratch, specifier) {
  const project = join(scratch, "project");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  await npm(project, "install", specifier);
  await checkInstalled(join(project, "node_modules/qualm"), join(project, "node_modules/.bin/qualm"), scratch);
  await checkSdk(project, scratch);
}

async function pack(scratch) {
  const lines = (await npm(clone, "pack", "--pack-destination", scratch)).split("\n");
  return join(scratch, lines.at(-1));
}

const ways = {
  start: () => npm(clone, "start"),
  async ci() {
    rmSync(join(clone, "dist"), { recursive: true, force: true });
    await npm(clone, "ci");
    assert(!existsSync(join(clone, "dist")), "npm ci has built, and npm run build would do so again");
    await npm(clone, "run", "build");
    await execute(process.execPath, ["dist/qualm.js", "--version"], { cwd: clone });
  },
  pack: async (scratch) => checkDependency(scratch, await pack(scratch)),
  git: (scratch) => checkDependency(scratch, gitUrl),
  async global(scratch) {
    await npm(scratch, "install", "--global", "--install-links", "--prefix", scratch, gitUrl);
    await checkInstalled(join(scratch, "lib/node_modules/qualm"), join(scratch, "bin/qualm"), scratch);
  },
};

try {
  await execute("git", ["clone", "--quiet", ".", clone]);
  console.log(`Node ${process.versions.node}, npm ${await npm(root, "--version")}`);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ways)) {
    assert(Object.hasOwn(ways, name), `The ways are ${Object.keys(ways).join(", ")}.`);
    mkdirSync(join(root, name));
    await ways[name](join(root, name)).then(
      () => console.log(`${name}: ok`),
      (error) => {
        console.log(`${name}: FAILED\n${error.message}`);
        process.exitCode = 1;
      },
    );
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
