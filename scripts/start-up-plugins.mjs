// esbuild plugins that keep a process from loading what it won't use.
import { readFile } from "node:fs/promises";
import { join } from "node:path";

/** Modules that most calls don't need. Qualm's own imports of them take effect on first use, as with `import defer`. */
const seldomUsed = [
  ...["child_process", "dns", "dns/promises", "http", "https", "net", "os", "stream/consumers", "zlib"],
  ...["fs/promises", "worker_threads", "readline", "readline/promises"],
  ...["@marcbachmann/cel-js", "js-yaml"],
];

export const deferImports = {
  name: "defer-imports",
  setup(build) {
    const filter = new RegExp(`^(node:)?(${seldomUsed.join("|")})$`);
    build.onResolve({ filter }, ({ path, importer, namespace }) => {
      // Other packages may do more with a module than read its exports.
      const isOurs = namespace === "file" && !importer.includes("/node_modules/");
      return isOurs ? { path, namespace: "deferred" } : undefined;
    });
    build.onLoad({ filter: /./, namespace: "deferred" }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => name !== "default");
      const getters = names.map((name) => `get ${name}() { return load().${name}; }`);
      const contents = `let loaded; const load = () => (loaded ??= require("${path}")); module.exports = { ${getters} };`;
      return { contents, resolveDir: process.cwd() };
    });
  },
};

/** esbuild takes `{ z }` for an object that needs all of Zod, with its sixty languages, but can trim a namespace. */
export const trimZod = {
  name: "trim-zod",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace('import { z } from "zod";', 'import * as z from "zod";'),
      loader: "ts",
    }));
  },
};

/**
 * Leaves large packages to files of their own, in `extras/`. `groups` has a pattern for each file's packages, and
 * `found` collects the names that it must hold, each with a folder that it was imported from.
 */
export function setAside(groups, found) {
  return {
    name: "set-aside",
    setup(build) {
      build.onResolve({ filter: /./, namespace: "aside" }, ({ path }) => ({ path, external: true }));
      for (const [group, filter] of Object.entries(groups)) {
        build.onResolve({ filter }, ({ path, resolveDir }) => {
          found.getOrInsert(group, new Map()).set(path, resolveDir);
          return { path, namespace: "aside", sideEffects: false };
        });
        build.onLoad({ filter, namespace: "aside" }, ({ path }) => ({
          contents: `module.exports = require("./extras/${group}.cjs")["${path}"]();`,
        }));
      }
    },
  };
}

/** The package whose JavaScript `findAddon` takes into a bundle. Its version must be pinned. */
export const addonPackage = "fs-native-extensions";

/** The package takes far longer to look for its binary than to load it, so `addon.ts` does the looking. */
export const findAddon = {
  name: "find-addon",
  setup(build) {
    const addon = `require(${JSON.stringify(join(process.cwd(), "services/cli/src/addon.ts"))})`;
    build.onLoad({ filter: /fs-native-extensions\/binding\.js$/ }, () => ({
      contents: `module.exports = ${addon}.loadExtensions();`,
    }));
    // This file loads the package by its name, at run time.
    build.onLoad({ filter: /tools\/src\/capture\/extensions\.ts$/ }, () => ({
      contents: 'export const extensions = () => require("fs-native-extensions");',
    }));
  },
};
