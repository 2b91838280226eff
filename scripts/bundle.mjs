import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { build } from "esbuild";
import { noticesFor } from "./notices.mjs";

/** Bundles programs into a folder, with the Temporal workflow beside them. */
export async function bundle(entryPoints, outdir) {
  const { dependencies } = JSON.parse(await readFile("package.json", "utf8"));

  await rm(outdir, { recursive: true, force: true });
  const [{ metafile }, workflow] = await Promise.all([
    build({
      entryPoints,
      outdir,
      bundle: true,
      // What a command doesn't need, such as the AI SDK or a database driver, it doesn't load.
      splitting: true,
      minifyWhitespace: true,
      minifySyntax: true,
      platform: "node",
      target: "node20",
      format: "esm",
      mainFields: ["module", "main"],
      metafile: true,
      // Native and WebAssembly packages can't be bundled. They are the root package's only dependencies.
      external: [...Object.keys(dependencies), "pg-native"],
      banner: {
        js: '#!/usr/bin/env node\nimport { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
      },
    }),
    bundleWorkflowCode({
      workflowsPath: join(process.cwd(), "services/worker/src/workflow.ts"),
      logger: new DefaultLogger("WARN"),
    }),
  ]);
  await writeFile(join(outdir, "workflow-bundle.js"), workflow.code);
  await writeFile(join(outdir, "NOTICES.txt"), await noticesFor(Object.keys(metafile.inputs)));
}
