import { build } from "esbuild";

const source = "services/console/src";

/** Builds the web console into a folder, and returns the files that went into it. */
export async function bundleConsole(outdir) {
  const { metafile } = await build({
    entryPoints: ["main.tsx", "index.html", "icon.svg"].map((name) => `${source}/${name}`),
    outdir,
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
    assetNames: "font",
    tsconfig: "services/console/tsconfig.json",
    // Core's index names modules that need Node. The console uses none of them, so none is left in the bundle.
    plugins: [
      {
        name: "unused-node-modules",
        setup: (builder) => builder.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false })),
      },
    ],
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}
