import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";

/** @returns {string[]} */
export function pathFolders() {
  return (process.env.PATH ?? "").split(delimiter).filter(Boolean);
}

/**
 * Where packages put programs, often off the PATH.
 * @param {string} root `/`, or a folder that packages were installed into.
 * @returns {string[]}
 */
export function usualFolders(root) {
  const versioned = [
    ...children(join(root, "usr/lib/postgresql"), /^\d/),
    ...children(join(root, "usr"), /^pgsql-/),
    ...["opt/homebrew", "usr/local", "home/linuxbrew/.linuxbrew"].flatMap((homebrew) => [
      join(root, homebrew),
      ...children(join(root, homebrew, "opt"), /^postgresql/),
    ]),
  ];
  // Debian's usr/bin/chromium is a script that works only where the package is meant to be installed.
  const browsers = ["usr/lib/chromium", "Applications/Chromium.app/Contents/MacOS"];
  const flat = [...browsers, "usr/sbin", "usr/bin", "usr/libexec/docker/cli-plugins"].map((folder) =>
    join(root, folder),
  );
  return [...[root, ...versioned].map((prefix) => join(prefix, "bin")), ...flat];
}

/**
 * The entries of a folder that match, highest version first.
 * @param {string} folder
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function children(folder, pattern) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .sort((left, right) => right.localeCompare(left, "en", { numeric: true }))
    .map((name) => join(folder, name));
}

/**
 * @param {string} command
 * @param {string[]} folders
 * @returns {string | undefined}
 */
export function findExecutable(command, folders) {
  return folders.map((folder) => join(folder, command)).find(isExecutable);
}

/**
 * @param {string} file
 * @returns {boolean}
 */
function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
