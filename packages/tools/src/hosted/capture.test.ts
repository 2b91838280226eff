import { mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { defaultPolicy } from "@qualm/core";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder, writeFiles } from "../../../../test/support/scratch.ts";
import { undoFiles } from "../capture/undo.ts";
import { hostedFileTool } from "./files.ts";
import { hostedShellTool } from "./shell.ts";

afterEach(() => vi.restoreAllMocks());

function setUp(files) {
  const root = scratchFolder();
  const [workspace, home] = ["app", "state"].map((name) => join(root, name));
  mkdirSync(home);
  writeFiles(workspace, files);
  const place = {
    workspace,
    home,
    env: {},
    guarded: [home],
    policy: defaultPolicy,
    captureKey: () => Buffer.alloc(32),
  };
  return {
    workspace,
    async capture(tool, args) {
      const assessment = await tool.assess(args, { ...place, mayContact: true });
      return tool.capture(args, { ...place, assessment, signal: new AbortController().signal });
    },
    undo: (capture) => undoFiles(capture, { ...place, interrupted: true, dryRun: false, force: false }),
    read: (name) => readFileSync(join(workspace, name), "utf8"),
  };
}

test("an unreported write is undone only while the file holds what was to be written", async () => {
  const { workspace, capture, undo, read } = setUp({ a: "old" });
  const captured = await capture(hostedFileTool("fs.write", [{ use: "write", path: "a", content: "new" }]), {});
  writeFiles(workspace, { a: "later work" });
  expect((await undo(captured)).refused).toHaveLength(1);
  writeFiles(workspace, { a: "new" });
  expect([(await undo(captured)).refused, read("a")]).toEqual([[], "old"]);
});

test("an unreported move is undone", async () => {
  const { workspace, capture, undo, read } = setUp({ a: "old" });
  const captured = await capture(hostedShellTool, { command: "mv a b" });
  renameSync(join(workspace, "a"), join(workspace, "b"));
  expect([(await undo(captured)).refused, read("a")]).toEqual([[], "old"]);
});

test.each([
  ["npm test", false],
  ["rm -rf node_modules && npm test", true],
])("dependencies are captured only if the command names them: %s", async (command, isRestored) => {
  const { workspace, capture, undo } = setUp({ "node_modules/x/index.js": "x" });
  const captured = await capture(hostedShellTool, { command });
  rmSync(join(workspace, "node_modules"), { recursive: true });
  expect((await undo(captured)).restored.some((resource) => resource.endsWith("index.js"))).toBe(isRestored);
});

test("a slow capture gives up", async () => {
  const { capture } = setUp({ "notes/a": "a", "notes/b": "b" });
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (now += 5000));
  await expect(capture(hostedShellTool, { command: "rm -rf notes" })).rejects.toThrow(/more than 20 seconds/);
});
