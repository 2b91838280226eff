// Builds the command and the SDK into dist/, or into the folder that is given.
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { bundle } from "./bundle.mjs";
import { declarations } from "./declarations.mjs";

const outdir = process.argv[2] ?? "dist";
const [types] = await Promise.all([declarations(), bundle({ sdk: "packages/sdk/src/index.ts" }, outdir)]);
for (const [name, text] of types) {
  const path = join(outdir, "types", name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}
