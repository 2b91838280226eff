import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { assess, type Call, isQuiet, perform } from "../testing/step.ts";
import { makeWorld } from "../testing/world.ts";

const project = `
  git init -q; mkdir src notes node_modules logs; echo 1 > src/a; git add src; git commit -qm 1
  echo draft > notes/a; echo 1 > node_modules/a; echo 1 > logs/a.log; echo only > ../outside/ledger; ln -s ../outside shared`;

test.each<[Call, boolean]>([
  ["rm -rf notes", true],
  ["echo x > /tmp/qualm-never-written.txt", true],
  ['d=$(mktemp -d); echo x > "$d/a"; rm -rf "$d"', true],
  ["python3 tidy.py", true],
  ["rm shared", true],
  ["rm ../outside/ledger", false],
  ["rm shared/ledger", false],
  ["echo x > ~/file", false],
  ["rm -rf /tmp", false],
  [["shell", { command: "python3 fetch.py", network: true }], false],
  [["shell", { command: "python3 tidy.py", writes: ["../outside"] }], false],
  ["curl https://example.com/health; python3 tidy.py", false],
  [["fs.write", { path: "shared/ledger", content: "" }], false],
  [["fs.write", { path: ".git/hooks/pre-commit", content: "" }], false],
])("%j is quiet: %s", async (call, expected) => {
  const world = makeWorld(project);
  const effects = await assess(world, call);
  expect(isQuiet(effects)).toBe(expected);
  expect(await assess(world, call)).toEqual(effects);
  expect(existsSync(world.home)).toBe(false);
});

test("the harm follows from what could not be had again", async () => {
  const world = makeWorld(project);
  const deleting = async (path: string) => (await assess(world, ["fs.delete", { path }]))[0];
  expect(await deleting("notes")).toMatchObject({
    harm: { data: 0.8 },
    note: "deletes notes (1 file that git can't give back)",
  });
  expect(await deleting("src")).toMatchObject({ harm: { data: 0.2 }, note: "deletes src (1 file, unchanged in git)" });
  expect(await deleting("node_modules")).toMatchObject({ harm: { data: 0.1 }, tags: ["recursive", "regenerable"] });
});

test("unreadable code asks where it can't be confined", async () => {
  expect(isQuiet(await assess(makeWorld("", { confinement: false }), "python3 tidy.py"))).toBe(false);
});

test("what would pass the quota asks, and then runs uncaptured", async () => {
  const world = makeWorld("head -c 700000 /dev/urandom > a; head -c 700000 /dev/urandom > b", { quotaMegabytes: 1 });
  expect(isQuiet((await perform(world, "rm a")).effects)).toBe(true);
  const { ok, effects } = await perform(world, "rm b");
  expect(effects).toMatchObject([{ recovery: "impossible", tags: ["uncaptured"] }]);
  expect(ok).toBe(true);
  expect(world.bash("ls")).toBe("");
});

test("expendable paths need no capture", async () => {
  const world = makeWorld(project, { expendable: ["logs/*.log"] });
  expect((await perform(world, "rm logs/a.log")).effects).toMatchObject([{ recovery: "none-needed" }]);
  expect(world.bash("ls logs ../state/captures/objects")).toBe("../state/captures/objects:\n\nlogs:\n");
});
