import { copyFileSync, cpSync, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { opaque } from "../testing/actions.ts";
import { dispatch, mortalScript, type Order } from "../testing/crash.ts";
import { makeWorld, stateOf } from "../testing/world.ts";

const nobody = 65_533;

// Under an ordinary user, all the other tests take this path.
test.runIf(process.getuid?.() === 0)("an ordinary user is confined, and undone, as root is", async () => {
  const world = makeWorld("mkdir d; echo 1 > d/a; echo 2 > b; chmod 444 b; echo only > ../outside/ledger");
  const [node, script] = [join(world.root, "node"), join(world.root, "mortal.mjs")];
  copyFileSync(process.execPath, node);
  copyFileSync(mortalScript(), script);
  const extensions = dirname(createRequire(import.meta.url).resolve("fs-native-extensions"));
  const copyPackage = (name: string): void => {
    const [from, to] = [join(extensions, "..", name), join(world.root, "node_modules", name)];
    if (existsSync(to) || !existsSync(from)) return;
    cpSync(from, to, { recursive: true });
    Object.keys(JSON.parse(readFileSync(join(from, "package.json"), "utf8")).dependencies ?? {}).forEach(copyPackage);
  };
  copyPackage("fs-native-extensions");
  world.bash(`chown -R ${nobody}:${nobody} ..`);
  const order = (part: Partial<Order>) => dispatch({ place: world, ...part }, { node, script, uid: nobody }).remains;

  const before = stateOf(world);
  for (const text of [
    "id -u; rm -f b ../outside/ledger; mkdir n; echo x > n/x; chmod 0 n/x; chmod 555 n d; ls ../state",
    `id -u; perl -e 'rename "d", "e" or die $!'`,
  ]) {
    const { result, capture } = await order({ call: opaque(text) });
    expect(result).toMatchObject({ ok: true, output: { stdout: `${nobody}\n` } });
    expect(stateOf(world)).not.toBe(before);
    expect((await order({ capture })).result).toMatchObject({ refused: [] });
    expect(stateOf(world)).toBe(before);
  }
  expect(world.read("../outside/ledger")).toBe("only\n");
});
