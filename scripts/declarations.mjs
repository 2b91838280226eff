import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const entry = "packages/sdk/src/index.ts";
/** The rest of core is internal, and its types lead to packages that are only bundled. */
const publicCore = ["action", "cost", "effect", "json"].map((name) => `export * from "./${name}.ts";\n`).join("");
const specifiers = /(?<=from "|import\("|^import ")[^"]+(?=")/gm;

/** The SDK's declaration files by name: those that its entry leads to, with the workspace's packages as relative paths. */
export async function declarations() {
  const emitted = await mkdtemp(join(tmpdir(), "qualm-types-"));
  try {
    const compile = ["node_modules/typescript/bin/tsc", "-p", "packages/sdk/tsconfig.types.json", "--outDir", emitted];
    await promisify(execFile)(process.execPath, compile).catch(({ stdout }) => Promise.reject(new Error(stdout)));
    const files = new Map([["package.json", '{ "type": "module" }\n']]);
    const sources = new Set([entry]);
    for (const source of sources) {
      const name = source.replace(/\.ts$/, ".d.ts");
      const whole = source === "packages/core/src/index.ts" ? publicCore : await readFile(join(emitted, name), "utf8");
      const text = whole.replace(specifiers, (specifier) => {
        if (specifier === "zod" || specifier.startsWith("zod/")) return specifier;
        const target = sourceOf(specifier, source);
        sources.add(target);
        return `./${relative(dirname(source), target).replace(/\.ts$/, ".js")}`;
      });
      files.set(name, text);
    }
    return files;
  } finally {
    await rm(emitted, { recursive: true });
  }
}

function sourceOf(specifier, importer) {
  if (specifier.startsWith(".")) return join(dirname(importer), specifier);
  if (specifier.startsWith("@qualm/")) return relative(".", fileURLToPath(import.meta.resolve(specifier)));
  throw new Error(`The types of ${importer} need ${specifier}, which the SDK's users don't have.`);
}
