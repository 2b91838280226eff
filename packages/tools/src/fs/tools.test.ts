import { closeSync, existsSync, openSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { assess, type Call, isQuiet, perform, undo } from "../testing/step.ts";
import { makeWorld, stateOf } from "../testing/world.ts";

describe("reading", () => {
  test("keeps NULs as text and invalid UTF-8 as base64", async () => {
    const world = makeWorld(String.raw`printf 'a\0b' > text; printf '\xff\xfe' > binary`);
    expect((await perform(world, ["fs.read", { path: "text" }])).output).toEqual({ content: "a\0b" });
    expect((await perform(world, ["fs.read", { path: "binary" }])).output).toEqual({ content: { base64: "//4=" } });
  });

  test("lists a folder", async () => {
    const world = makeWorld("mkdir d; echo 1 > d/a; ln -s a d/b");
    expect((await perform(world, ["fs.list", { path: "d" }])).output).toEqual({
      entries: [
        { name: "a", type: "file", size: 2 },
        { name: "b", type: "link", size: 1 },
      ],
    });
  });

  test.each([
    "../state/log.db",
    "into-state/log.db",
    "/proc/self/environ",
    "/dev/fd/20",
    `/proc/${process.pid}/environ`,
  ])("%s is Qualm's own", async (path) => {
    const [effect] = await assess(makeWorld("ln -s ../state into-state"), ["fs.read", { path }]);
    expect(effect?.tags).toContain("governance");
  });
});

test.each<[Call, RegExp]>([
  [["fs.read", { path: "pipe" }], /not a regular file/],
  [["fs.read", { path: "huge" }], /larger than 32 MB/],
  [["fs.read", { path: "missing" }], /no such file/],
  [["fs.write", { path: "d", content: "" }], /not a regular file/],
  [["fs.write", { path: "pipe", content: "" }], /not a regular file/],
  [["fs.delete", { path: "missing" }], /does not exist/],
  [["fs.move", { from: "d", to: "d/e" }], /into itself/],
  [["fs.move", { from: "pipe", to: "d" }], /is a folder/],
])("%j fails clearly and changes nothing", async (call, error) => {
  const world = makeWorld("mkfifo pipe; mkdir d; truncate -s 33M huge");
  expect(await perform(world, call)).toMatchObject({ ok: false, untouched: true, error: expect.stringMatching(error) });
});

test.each([0, 3, 6, 4096, 4097])("a write of %i bytes leaves nothing of what was there", async (size) => {
  const world = makeWorld("echo older > short; head -c 9000 /dev/zero > long");
  for (const path of ["short", "long"]) {
    await perform(world, ["fs.write", { path, content: "x".repeat(size) }]);
    expect((await perform(world, ["fs.read", { path }])).output).toEqual({ content: "x".repeat(size) });
  }
});

test("a write keeps the inode, the mode and the other links, and so does its undo", async () => {
  const world = makeWorld("echo old > a; chmod 750 a; ln a hard; ln -s a soft");
  const [before, inode] = [stateOf(world), statSync(join(world.workspace, "a")).ino];
  const { capture } = await perform(world, ["fs.write", { path: "soft", content: "bmV3", encoding: "base64" }]);
  expect(world.read("hard")).toBe("new");
  expect(statSync(join(world.workspace, "a"))).toMatchObject({ ino: inode, mode: 0o100750 });
  await undo(world, capture);
  expect(stateOf(world)).toBe(before);
});

test("a moved file comes back as the same file, so a writer that holds it open loses nothing", async () => {
  const world = makeWorld("echo one > app.log");
  const writer = openSync(join(world.workspace, "app.log"), "a");
  const { capture } = await perform(world, ["fs.move", { from: "app.log", to: "old/app.log" }]);
  await undo(world, capture);
  writeSync(writer, "two\n");
  closeSync(writer);
  expect(world.read("app.log")).toBe("one\ntwo\n");
  expect(existsSync(join(world.workspace, "old"))).toBe(false);
});

test("moving a folder of hooks into place asks", async () => {
  const world = makeWorld("mkdir -p ready/hooks; echo x > ready/hooks/pre-commit");
  expect(isQuiet(await assess(world, ["fs.move", { from: "ready", to: "sub/.git" }]))).toBe(false);
});

test("steps that run at once in one workspace are each undone alone", async () => {
  const world = makeWorld("echo 0 > shared");
  const write = (path: string, content: string) => perform(world, ["fs.write", { path, content, append: true }]);
  const [first] = await Promise.all([write("out/a", "a"), write("out/b", "b")]);
  expect((await undo(world, first.capture)).refused).toEqual([]);
  expect(world.bash("ls out")).toBe("b\n");

  const appends = await Promise.all([write("shared", "1\n"), write("shared", "2\n")]);
  const last = world.read("shared").endsWith("2\n") ? 1 : 0;
  await undo(world, appends[last].capture);
  expect(world.read("shared")).toBe(last ? "0\n1\n" : "0\n2\n");
});

test("a path that starts with ~/ lies in the home folder, and is priced as that", async () => {
  const world = makeWorld();
  const { effects } = await perform(world, ["fs.write", { path: "~/note", content: "x" }]);
  expect([effects[0]?.recovery, world.bash("ls -A; cat ~/note")]).toEqual(["impossible", "x"]);
});
