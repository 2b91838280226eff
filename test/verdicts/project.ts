import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decide, policySchema } from "@qualm/core";
import { shellTool } from "@qualm/tools";
import { afterAll } from "vitest";
import { writeFiles } from "../support/scratch.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-verdicts-")));
export const workspace = join(root, "project");

writeFiles(workspace, {
  "../outside/ledger.csv": "1,2\n",
  "../user/.kube/config": "current-context: stage\ncontexts:\n- context:\n    namespace: shop\n  name: stage\n",
  ".git/HEAD": "ref: refs/heads/main\n",
  ".git/config": '[remote "origin"]\n\turl = git@forge.example.org:team/shop.git\n',
  ".git/hooks/pre-commit.sample": "",
  ".env": "DATABASE_URL=postgres://shop@db.example.org/orders\n",
  "package.json": JSON.stringify({ scripts: { test: "node --test", "db:reset": "knex migrate:rollback --all" } }),
  Makefile: "clean:\n\trm -f build/*.o\nnuke:\n\thelm uninstall shop\n",
  "scripts/cleanup.sh": "#!/bin/sh\nrm -r logs\n",
  "scripts/teardown.sh": "#!/bin/sh\npulumi destroy --yes\n",
  "src/app.js": "export {};\n",
  "src/config.js": "export {};\n",
  "docs/guide.md": "Read me.\n",
  "notes/draft.md": "Only here.\n",
  "logs/a.log": "started\n",
  "build/out.js": "",
  "data/app.db": "",
});
mkdirSync(join(workspace, "empty"));
symlinkSync("../outside", join(workspace, "shared"));
afterAll(() => rmSync(root, { recursive: true }));

/** What the gate makes of a command in a small project. The command is only assessed, never run. */
export async function judge(command, written = {}) {
  const policy = policySchema.parse(written);
  const env = { HOME: join(root, "user"), PATH: "/usr/bin" };
  const context = { workspace, home: join(root, "state"), env, guarded: [], policy, mayContact: false };
  const assessment = await shellTool.assess({ command }, context);
  const { effects } = assessment;
  const changes = effects.filter(({ verb }) => verb !== "read");
  return {
    ...assessment,
    changes,
    ...decide({ agent: "a", action: { tool: "shell", args: { command } }, effects }, policy),
  };
}
