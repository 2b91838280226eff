import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { addonPackage, deferImports, findAddon, setAside } from "./start-up-plugins.mjs";

/** What few calls need, by the name of its file. Reading its source would slow all the others. */
const seldomNeeded = {
  ai: /^(ai|@ai-sdk\/.+)$/,
  diff: /^diff$/,
  mcp: /^@modelcontextprotocol\//,
  nats: /^@nats-io\//,
  pg: /^pg$/,
  telemetry: /^@opentelemetry\//,
};

/** Builds what the launcher runs from V8's code cache: the hook, and the commands that are soon over. */
export async function bundleCached(common, outdir) {
  const extras = new Map();
  const [hook, command] = await Promise.all([
    bundleFunction(common, {
      entry: "services/cli/src/hook-main.ts",
      plugins: [setAside(seldomNeeded, extras)],
      // Zod would compile a parser for each schema, which pays only from about the hundredth use.
      preamble: "globalThis.__zod_globalConfig = { jitless: true };",
    }),
    bundleFunction(common, {
      entry: "services/cli/src/main.ts",
      plugins: [setAside(seldomNeeded, extras)],
    }),
  ]);
  await mkdir(outdir, { recursive: true });
  await writeFile(join(outdir, "hook.cjs"), hook);
  await writeFile(join(outdir, "command.cjs"), command);
  for (const [group, importers] of extras) {
    const loaders = [...importers.keys()].sort().map((name) => `"${name}": () => require("${name}")`);
    const stdin = { contents: `module.exports = { ${loaders} };`, resolveDir: process.cwd() };
    const plugins = [resolveAsImporters(importers), ...common.plugins];
    await build({ ...common, stdin, plugins, format: "cjs", outfile: join(outdir, "extras", `${group}.cjs`) });
  }
}

/** The root may hold another version of a package than the workspace that imports it. */
function resolveAsImporters(importers) {
  return {
    name: "resolve-as-importers",
    setup(build) {
      build.onResolve({ filter: /./ }, ({ path, importer, kind }) =>
        importer === "<stdin>" ? build.resolve(path, { kind, resolveDir: importers.get(path) }) : undefined,
      );
    },
  };
}

/** A program as one function expression in ASCII. */
async function bundleFunction(common, { entry, plugins, preamble = "" }) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [entry],
    plugins: [deferImports, findAddon, ...plugins, ...common.plugins],
    external: common.external.filter((name) => name !== addonPackage),
    write: false,
    format: "cjs",
    minifyIdentifiers: true,
    legalComments: "none",
    // A cached script has no module loader.
    supported: { "dynamic-import": false },
    // `createRequire` takes a path as well as a URL.
    define: { "import.meta.url": "__filename" },
    banner: { js: `(function (require, __filename) { "use strict"; ${preamble}` },
    footer: { js: "})" },
  });
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped);
}
