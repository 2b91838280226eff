import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { decide } from "@qualm/core";
import { shellTool } from "@qualm/tools";
import { inScratchPlace } from "./bare-step.ts";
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
export function measure(): Promise<Figure[]> {
  return inScratchPlace(async (place) => {
    const context = { ...place, mayContact: false };
    writeFileSync(join(place.workspace, "notes.txt"), "a\n");
    const samples = await timeEach(5000, async (index) => {
      const args = { command: commands[index % commands.length] ?? "" };
      const { effects } = await shellTool.assess(args, context);
      decide({ agent: "bench", action: { tool: "shell", args }, effects }, place.policy);
    });
    return [
      { case: "check a shell command, median", value: percentile(samples, 0.5), unit: "ms" },
      { case: "check a shell command, 99th percentile", value: percentile(samples, 0.99), unit: "ms" },
    ];
  });
}
