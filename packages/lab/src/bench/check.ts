import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decide, defaultPolicy as policy } from "@qualm/core";
import { shellTool } from "@qualm/tools";
import { type Figure, percentile, timeEach } from "./figure.ts";

const commands = [
  "git status && git diff --stat",
  "grep -n TODO notes.txt | head",
  "sed -i s/a/b/ notes.txt",
  'for file in *.txt; do rm "$file"; done',
  "python3 -m pytest",
  "kubectl -n staging delete pod web-0",
  "curl -s https://example.com/status",
];

/** The time from a command's text to its verdict, in process. No command is run. */
export async function measure(): Promise<Figure[]> {
  const workspace = realpathSync(mkdtempSync(join(tmpdir(), "qualm-check-")));
  const env = { HOME: "/home/dev", PATH: "/usr/bin" };
  const context = {
    workspace,
    home: `${workspace}-state`,
    env,
    captureKey: () => Buffer.alloc(32),
    guarded: [],
    policy,
    mayContact: false,
  };
  try {
    writeFileSync(join(workspace, "notes.txt"), "a\n");
    const samples = await timeEach(5000, async (index) => {
      const args = { command: commands[index % commands.length] ?? "" };
      const { effects } = await shellTool.assess(args, context);
      decide({ agent: "bench", action: { tool: "shell", args }, effects }, policy);
    });
    return [
      { case: "check a shell command, median", value: percentile(samples, 0.5), unit: "ms" },
      { case: "check a shell command, 99th percentile", value: percentile(samples, 0.99), unit: "ms" },
    ];
  } finally {
    rmSync(workspace, { recursive: true });
  }
}
