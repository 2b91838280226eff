import type { Command } from "commander";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("take a small fleet through an incident, in a scratch folder")
    .action(async () => (await import("../demo/story.ts")).runDemo());
}
