import { realpathSync } from "node:fs";
import { chmod, mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { installersFor } from "./installers.mjs";
import { children, findExecutable, pathFolders, usualFolders } from "./search.mjs";

/** @import { Program } from "./recipe.d.mts" */
/** @typedef {{ file: string, env: Record<string, string> }} Located */

/**
 * Finds a program, installing it into the user's cache if it is missing. The error names what to install.
 * @param {Program} program
 * @returns {Promise<Located>}
 */
export async function requireProgram(program) {
  const link = join(cacheFolder(), program.command);
  const present = locate(program.command, link);
  if (present) return present;

  const failures = [];
  for (const { source, install } of installersFor(program)) {
    process.stderr.write(`Installing ${program.command} from ${source} into ${cacheFolder()}\n`);
    try {
      await installAtomically(program.command, link, install);
    } catch (error) {
      failures.push(`Installing from ${source} failed: ${/** @type {Error} */ (error).message.trim()}`);
    }
    const installed = locate(program.command, link);
    if (installed) return installed;
  }
  throw new Error([advice(program), ...failures].join("\n"));
}

/** @returns {string} */
function cacheFolder() {
  // Root's home is closed to the account that Postgres runs as.
  const usual = process.getuid?.() === 0 ? "/var/cache" : join(homedir(), ".cache");
  return resolve(process.env.XDG_CACHE_HOME || usual, "qualm", "programs");
}

/**
 * @param {string} command
 * @param {string} prefix
 * @returns {Located | undefined}
 */
function locate(command, prefix) {
  const env = { PATH: pathFolders().join(delimiter) };
  const system = findExecutable(command, [...pathFolders(), ...usualFolders("/")]);
  if (system) return { file: realpathSync(system), env };
  const cached = findExecutable(command, usualFolders(prefix));
  if (!cached) return undefined;
  const unpackedLibraries = ["usr/lib", "lib"].flatMap((folder) => children(join(prefix, folder), /-linux-gnu/));
  // Chromium links to libpulse, which keeps a part of itself in a folder of its own.
  const libraryPath = unpackedLibraries.flatMap((folder) => [folder, ...children(folder, /^pulseaudio$/)]);
  return { file: realpathSync(cached), env: { ...env, LD_LIBRARY_PATH: libraryPath.join(delimiter) } };
}

/**
 * Each attempt has its own folder, and the first to finish links it into place. So there is no lock to go stale,
 * and nobody sees half an installation. A rename would not do, as conda writes the prefix into its files.
 * @param {string} command
 * @param {string} link
 * @param {(prefix: string) => Promise<unknown>} install
 * @returns {Promise<void>}
 */
async function installAtomically(command, link, install) {
  await mkdir(cacheFolder(), { recursive: true });
  const attempt = await mkdtemp(`${link}-`);
  const prefix = join(attempt, "root");
  try {
    await chmod(attempt, 0o755);
    await install(prefix);
    if (!findExecutable(command, usualFolders(prefix))) throw new Error(`the package holds no ${command}`);
    await symlink(prefix, link);
  } catch (error) {
    await rm(attempt, { recursive: true, force: true });
    throw error;
  }
}

/**
 * @param {Program} program
 * @returns {string}
 */
function advice({ command, apt, conda, brew }) {
  const ways = [
    apt && `apt-get install ${apt}`,
    `brew install ${brew}`,
    conda && `put micromamba on the PATH, and conda-forge's ${conda} will be installed for you`,
  ];
  return [`${command} is not installed. Do one of these:`, ...ways.filter(Boolean)].join("\n  ");
}
