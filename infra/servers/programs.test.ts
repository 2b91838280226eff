import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../testing/scratch.ts";
import { requireProgram } from "./programs.mjs";

const program = { command: "qualm-example", apt: "example-deb", conda: "example-conda", brew: "example-formula" };

/** A machine whose only package manager is the given script. Returns its cache folder. */
function machineWith(micromamba?: string) {
  const root = join(scratchFolder(), "with space");
  mkdirSync(root);
  if (micromamba)
    writeFileSync(join(root, "micromamba"), `#!/bin/sh\nPATH=/usr/bin:/bin\n${micromamba}`, { mode: 0o755 });
  vi.stubEnv("PATH", root);
  vi.stubEnv("XDG_CACHE_HOME", root);
  return join(root, "qualm/programs");
}

afterEach(() => void vi.unstubAllEnvs());

test("with no way to install, the error names the packages", async () => {
  machineWith();
  await expect(requireProgram(program)).rejects.toThrow(
    /qualm-example is not installed.*apt-get install example-deb.*brew install example-formula.*example-conda/s,
  );
});

test("a failed install gives its reason and leaves nothing", async () => {
  const cache = machineWith("echo no such package >&2; exit 1");
  await expect(requireProgram(program)).rejects.toThrow(/from conda-forge failed.*no such package/s);
  expect(readdirSync(cache)).toEqual([]);
});

test("installs that race agree on one copy, from conda-forge alone", async () => {
  const cache = machineWith(`
    all="$*"; while [ "$1" != --prefix ]; do shift; done
    mkdir -p "$2/bin"; echo "$all" > "$2/bin/qualm-example"; chmod +x "$2/bin/qualm-example"`);
  const found = await Promise.all([1, 2, 3].map(() => requireProgram(program)));
  expect(new Set(found.map(({ file }) => file)).size).toBe(1);
  expect(readFileSync(found[0].file, "utf8")).toMatch(/--override-channels --channel conda-forge .* example-conda\n/);
  expect(readdirSync(cache).sort()).toEqual(["qualm-example", expect.stringMatching(/^qualm-example-/)]);
});
