import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { inject, it } from "vitest";
import { checkCommand, checkContents, checkSdk, execute } from "../../scripts/check-package-installed.mjs";
import { program } from "../support/qualm.ts";
import { scratchFolder } from "../support/scratch.ts";
import { freshDatabase } from "../support/servers.ts";

// With no registry: the declared dependencies are linked in. `npm run check:package` does the real installations.
it("the packed package runs outside the checkout, with only its declared dependencies", async () => {
  const scratch = scratchFolder();
  const [source, project] = [join(scratch, "source"), join(scratch, "project")];
  // Without `prepare`, which would build again.
  const manifest = { ...JSON.parse(readFileSync("package.json", "utf8")), scripts: {} };
  for (const name of manifest.files.filter(existsSync)) {
    if (name !== "dist") cpSync(name, join(source, name), { recursive: true });
  }
  cpSync(dirname(program), join(source, "dist"), { recursive: true });
  writeFileSync(join(source, "package.json"), JSON.stringify(manifest));
  const { stdout: archive } = await execute("npm", ["pack", "--loglevel=error"], { cwd: source });

  const installed = join(project, "node_modules/qualm");
  mkdirSync(installed, { recursive: true });
  await execute("tar", ["-xzf", join(source, archive.trim()), "--strip-components=1"], { cwd: installed });
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve("node_modules", name), link);
  }

  checkContents(installed, process.cwd());
  const servers = { ...inject("servers"), QUALM_DATABASE_URL: await freshDatabase() };
  await checkCommand(join(installed, manifest.bin.qualm), scratch, servers);
  await checkSdk(project, scratch);
}, 300_000);
