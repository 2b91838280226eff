import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileResource, type Json } from "@qualm/core";
import { describe, expect, test } from "vitest";
import { perform, undo } from "../testing/step.ts";
import { makeWorld, stateOf } from "../testing/world.ts";
import { readAttributes, writeAttributes } from "./attributes.ts";
import { collectGarbage } from "./garbage.ts";
import { storeAt } from "./store.ts";

const oddities = String.raw`
  mkdir -p d/empty d/locked; cd d
  echo 1 > 'ré sumé'; echo 2 > $'bad\xff\xfe'; echo 3 > $'line\nbreak'; echo 4 > ./-rf; : > nothing
  mkdir $'dir\x80'; echo 5 > $'dir\x80/é'; ln -s $'dir\x80/é' odd-link; ln -s nowhere dangling; mkfifo pipe
  echo 6 > twin; ln twin twin2; ln twin ../triplet; head -c 3000000 /dev/urandom > noise; seq 500000 > text
  echo 7 > locked/file; chmod 400 locked/file; chmod 2750 empty; touch -d '2001-02-03 04:05:06.123456789' text
  [ "$(id -u)" != 0 ] || { chown 1234:5678 text; chmod 4755 text; chown -h 1234 dangling; chmod 555 locked; }`;

describe.each([
  ["on a layer", {}],
  ["without an overlay", { overlay: false }],
  ["without confinement", { confinement: false }],
])("%s", (_, files) => {
  test.each(["rm -rf d", "mv d e", "chmod -R 700 d", "rm -rf d; ln -s ../outside d"])(
    "%s is undone exactly",
    async (command) => {
      const world = makeWorld(oddities, files);
      const text = join(world.workspace, "d/noise");
      writeAttributes(text, { "user.note": "AAEC" });
      const before = stateOf(world);
      const { ok, error, capture } = await perform(world, command);
      expect({ ok, error }).toEqual({ ok: true });
      expect(stateOf(world)).not.toBe(before);
      expect(JSON.stringify(capture).length).toBeLessThan(200);

      expect((await undo(world, capture)).refused).toEqual([]);
      expect(stateOf(world)).toBe(before);
      expect(readAttributes(text)).toEqual({ "user.note": "AAEC" });
      expect(await undo(world, capture)).toEqual({ restored: [], refused: [] });
      expect(readdirSync(world.outside)).toEqual([]);
    },
  );

  test("git's work is undone, even after a later git status", async () => {
    const world = makeWorld(
      "git init -q; echo 1 > a; git add a; git commit -qm 1; echo 2 > a; git commit -qam 2; echo 3 > a",
      files,
    );
    const before = stateOf(world);
    const { capture } = await perform(world, "git reset --hard HEAD~1");
    expect(world.read("a")).toBe("1\n");
    world.bash("touch -d '1 hour ago' a; git status");
    expect((await undo(world, capture)).refused).toEqual([]);
    const withoutGitFolder = (state: string) => state.replace(/^\.\/\.git d .*\n/m, "");
    expect(withoutGitFolder(stateOf(world))).toBe(withoutGitFolder(before));
  });
});

test("later work is named and left alone; force captures it first", async () => {
  const world = makeWorld("echo 1 > a; echo 1 > b");
  const { capture } = await perform(world, "echo 2 > a; rm b");
  world.bash("echo mine > a");
  const later = stateOf(world, "without times");
  expect(await undo(world, capture)).toEqual({
    restored: [],
    refused: [{ resource: fileResource(join(world.workspace, "a")), reason: "It was changed after the step" }],
  });
  expect(stateOf(world, "without times")).toBe(later);

  const displaced: Json[] = [];
  await undo(world, capture, { force: true, record: async (value) => void displaced.push(value) });
  expect(world.read("a") + world.read("b")).toBe("1\n1\n");
  await undo(world, displaced[0] ?? null);
  expect(stateOf(world, "without times")).toBe(later);
});

test("a parent that has become a link is never written through", async () => {
  const world = makeWorld("mkdir d; echo 1 > d/a");
  const { capture } = await perform(world, ["fs.delete", { path: "d/a" }]);
  world.bash("rmdir d; ln -s ../outside d");
  expect((await undo(world, capture)).refused).toHaveLength(1);
  await undo(world, capture, { force: true });
  expect(world.read("d/a")).toBe("1\n");
  expect(readdirSync(world.outside)).toEqual([]);
});

test("a dry run shows a diff and changes nothing", async () => {
  const world = makeWorld("echo old > a");
  const { capture } = await perform(world, ["fs.write", { path: "a", content: "new\n" }]);
  const { diff } = await undo(world, capture, { dryRun: true });
  expect(diff).toBe("diff a/a b/a\n--- a/a\n+++ b/a\n@@ -1,1 +1,1 @@\n-new\n+old\n");
  expect(world.read("a")).toBe("new\n");
});

test("damaged content is found before anything is overwritten", async () => {
  const world = makeWorld("echo old > a");
  const { capture } = await perform(world, ["fs.write", { path: "a", content: "new\n" }]);
  const { objects } = storeAt(world.home);
  world.bash(`cd ${objects}; chmod u+w *; for f in *; do printf damaged | dd of=$f bs=1 seek=14 conv=notrunc; done`);
  expect((await undo(world, capture)).refused[0]?.reason).toBe("Its capture is damaged");
  expect(world.read("a")).toBe("new\n");
});

test("content is stored once, compressed, and collected when nothing refers to it", async () => {
  const world = makeWorld("seq 100000 > a; cp a b; echo other > c");
  const remove = async (path: string) => (await perform(world, ["fs.delete", { path }])).capture;
  const [a, b, c] = [await remove("a"), await remove("b"), await remove("c")];
  const { home } = world;
  expect(await collectGarbage({ home, captureKey: world.captureKey, keep: [] })).toMatchObject({ removed: 0 });

  const { removed, keptBytes } = await collectGarbage({
    home,
    captureKey: world.captureKey,
    keep: [b, { kind: "rows" }, null],
    graceMs: 0,
  });
  expect(removed).toBe(1);
  expect(keptBytes).toBeLessThan(400_000);
  expect((await undo(world, c)).refused[0]?.reason).toMatch(/qualm gc/);
  expect((await undo(world, a)).refused).toEqual([]);
});
