import type { Command } from "commander";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("take a small fleet through an incident, in a scratch folder")
    .option("--open", "then leave the fleet running, and open the console on it")
    .action(async (options: { open?: boolean }) => (await import("../demo/story.ts")).runDemo(options));
}
