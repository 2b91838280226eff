import { chmod, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { build } from "esbuild";
import { bundleCached } from "./bundle-cached.mjs";
import { bundleConsole } from "./bundle-console.mjs";
import { noticesFor } from "./notices.mjs";
import { trimZod } from "./start-up-plugins.mjs";
import { warmCaches } from "./warm-caches.mjs";

const { dependencies } = JSON.parse(await readFile("package.json", "utf8"));
const common = {
  bundle: true,
  minifyWhitespace: true,
  minifySyntax: true,
  platform: "node",
  target: "node26",
  mainFields: ["module", "main"],
  plugins: [trimZod],
  // Native and WebAssembly packages can't be bundled. They are the root package's only dependencies.
  external: [...Object.keys(dependencies), "pg-native"],
};

/**
 * Builds the command into a folder: `qualm.js` starts `hook.cjs`, `command.cjs` or `lib/main.js`. Further entry
 * points, by name, go to `lib/` too, and share its chunks.
 */
export async function bundle(entryPoints, outdir) {
  const library = join(outdir, "lib");
  await rm(outdir, { recursive: true, force: true });
  const [consoleFiles, moduleFiles, workflow] = await Promise.all([
    bundleConsole(join(library, "console")),
    bundleModules(entryPoints, library),
    bundleWorkflowCode({
      workflowsPath: join(process.cwd(), "services/worker/src/workflow.ts"),
      logger: new DefaultLogger("WARN"),
    }),
    build({
      ...common,
      entryPoints: { qualm: "services/cli/src/launch.ts" },
      outdir,
      format: "cjs",
      banner: { js: "#!/usr/bin/env node" },
    }),
    bundleCached(common, outdir),
  ]);
  await chmod(join(outdir, "qualm.js"), 0o755);
  await writeFile(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
  await writeFile(join(library, "workflow-bundle.js"), workflow.code);
  await writeFile(join(outdir, "NOTICES.txt"), await noticesFor([...moduleFiles, ...consoleFiles]));
  await warmCaches(outdir);
}

/** Builds `main.js` and further entry points as modules, and returns the files that went into them. */
export async function bundleModules(entryPoints, outdir, plugins = []) {
  const { metafile } = await build({
    ...common,
    entryPoints: { main: "services/cli/src/main.ts", ...entryPoints },
    outdir,
    plugins: [...plugins, ...common.plugins],
    // What a command doesn't need, such as the AI SDK or a database driver, it doesn't load.
    splitting: true,
    format: "esm",
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
    metafile: true,
  });
  await writeFile(join(outdir, "package.json"), '{ "type": "module" }\n');
  return Object.keys(metafile.inputs);
}
