import { execFile } from "node:child_process";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { children, findExecutable, pathFolders } from "./search.mjs";

const COMMAND_LIMITS = { timeout: 600_000, maxBuffer: 64 * 1024 * 1024 };

/** @typedef {{ source: string, install: (prefix: string) => Promise<unknown> }} Installer */

/**
 * The ways in which this machine can install a program into a folder, best first.
 * @param {import("./recipe.d.mts").Program} program
 * @returns {Installer[]}
 */
export function installersFor({ apt, conda }) {
  const [aptGet, ...condaClients] = ["apt-get", "micromamba", "mamba", "conda"].map((command) =>
    findExecutable(command, pathFolders()),
  );
  const condaClient = condaClients.find(Boolean);
  /** @type {Installer[]} */
  const installers = [];
  if (apt && aptGet) installers.push({ source: "apt", install: (prefix) => unpackWithApt(apt, prefix) });
  if (conda && condaClient) {
    const options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
    installers.push({
      source: "conda-forge",
      install: (prefix) => run(condaClient, ["create", ...options, "--prefix", prefix, conda]),
    });
  }
  return installers;
}

/**
 * Unpacks a package and the dependencies that the system lacks. A real install would need root, and would start a
 * system service now and at every boot.
 * @param {string} name
 * @param {string} prefix
 * @returns {Promise<void>}
 */
async function unpackWithApt(name, prefix) {
  const state = `${prefix}-apt`;
  const [lists, archives] = [join(state, "lists"), join(state, "archives")];
  for (const folder of [lists, archives]) await mkdir(join(folder, "partial"), { recursive: true });
  const options = [`Dir::State::Lists=${lists}`, `Dir::Cache=${state}`, `Dir::Cache::Archives=${archives}`];
  const common = ["--quiet", "--yes", ...[...options, "Debug::NoLocking=1"].flatMap((option) => ["-o", option])];
  await run("apt-get", [...common, "update"]);
  await run("apt-get", [...common, "install", "--download-only", "--reinstall", "--no-install-recommends", name]);
  for (const archive of children(archives, /\.deb$/)) await run("dpkg-deb", ["--extract", archive, prefix]);
  await rm(state, { recursive: true });
}

/**
 * @param {string} file
 * @param {string[]} args
 * @returns {Promise<unknown>}
 */
function run(file, args) {
  return promisify(execFile)(file, args, COMMAND_LIMITS);
}
