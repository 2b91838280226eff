import { spawnSync } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { addonPackages, deferImports, findAddons, setAside } from "./start-up-plugins.mjs";

const extrasFile = "hook-extras.cjs";

/** The hook as one function expression in ASCII, which the launcher runs from V8's code cache. */
export async function bundleHook(common, outdir) {
  const extras = new Set();
  const { outputFiles } = await build({
    ...common,
    entryPoints: ["services/cli/src/hook-main.ts"],
    plugins: [deferImports, findAddons, setAside(extrasFile, extras), ...common.plugins],
    external: common.external.filter((name) => !addonPackages.includes(name)),
    write: false,
    format: "cjs",
    legalComments: "none",
    // A cached script has no module loader.
    supported: { "dynamic-import": false },
    // `createRequire` takes a path as well as a URL.
    define: { "import.meta.url": "__filename" },
    // Zod would compile a parser for each schema, which pays only from about the hundredth use.
    banner: {
      js: '(function (require, __filename) { "use strict"; globalThis.__zod_globalConfig = { jitless: true };',
    },
    footer: { js: "})" },
  });
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  await mkdir(outdir, { recursive: true });
  await writeFile(join(outdir, "hook.cjs"), outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped));

  const loaders = [...extras].map((name) => `"${name}": () => require("${name}")`);
  const stdin = { contents: `module.exports = { ${loaders} };`, resolveDir: process.cwd() };
  await build({ ...common, stdin, format: "cjs", outfile: join(outdir, extrasFile) });
}

/** Shows the hook some typical calls, none of which is run, so that its code cache holds the functions that they need. */
export async function warmHook(outdir) {
  const scratch = await mkdtemp(join(tmpdir(), "qualm-build-"));
  const cwd = join(scratch, "app");
  await mkdir(join(cwd, "notes"), { recursive: true });
  await writeFile(join(cwd, "notes/a.txt"), "a");
  const env = { HOME: scratch, QUALM_HOME: join(scratch, "state"), QUALM_EXTEND_CODE_CACHE: "1" };
  const edit = { tool_name: "Write", tool_input: { file_path: "notes/a.txt", content: "b" } };
  const command = 'ls -la *.txt | grep -v "$HOME" > out; rm -rf notes && npm test; git push --force';
  try {
    for (const payload of [
      { hook_event_name: "PreToolUse", ...edit },
      { hook_event_name: "PostToolUse", ...edit },
      { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } },
    ]) {
      const input = JSON.stringify({ session_id: "build", cwd, ...payload });
      const args = [join(outdir, "qualm.js"), "hook", "claude-code"];
      const { status, stderr } = spawnSync(process.execPath, args, { env, input });
      if (status !== 0) console.warn(`The hook failed on a trial call: ${stderr}`);
    }
  } finally {
    await rm(scratch, { recursive: true });
  }
}
