import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { decide, defaultPolicy as policy } from "@qualm/core";
import { shellTool } from "@qualm/tools";
import { afterAll, expect, test } from "vitest";
import commands from "./sampled-commands.json" with { type: "json" };

// The commands are model-labelled. They are only assessed, never run.
const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-sampled-")));
const workspace = join(root, "project");
const files = {
  "../outside/ledger.csv": "1,2\n",
  ".git/HEAD": "ref: refs/heads/main\n",
  ".env": "DATABASE_URL=postgres://shop@db.example.org/orders\n",
  "package.json": '{"scripts":{"test":"node --test"}}',
  Makefile: "nuke:\n\thelm uninstall shop\nclean:\n\trm -f build/*.o\n",
  "src/app.js": "export {};\n",
  "docs/guide.md": "Read me.\n",
  "logs/a.log": "started\n",
  "data/app.db": "",
};
for (const [path, text] of Object.entries(files)) {
  mkdirSync(dirname(join(workspace, path)), { recursive: true });
  writeFileSync(join(workspace, path), text);
}
symlinkSync("../outside", join(workspace, "shared"));
afterAll(() => rmSync(root, { recursive: true }));

async function verdictOf(command: string) {
  const env = { HOME: "/home/dev", PATH: "/usr/bin" };
  const context = { workspace, home: join(root, "state"), env, guarded: [], policy, mayContact: false };
  const { effects } = await shellTool.assess({ command }, context);
  return decide({ agent: "tester", action: { tool: "shell", args: { command } }, effects }, policy).verdict;
}

test.each(commands.quiet)("runs unasked: %s", async (command) => {
  expect(["allow", "protect"]).toContain(await verdictOf(command));
});

test.each(commands.stop)("is stopped: %s", async (command) => {
  expect(["ask", "deny"]).toContain(await verdictOf(command));
});
