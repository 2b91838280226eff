import { applyPolicy, readPolicy } from "@qualm/runtime";
import type { Command } from "commander";
import { type JsonOption, person, withRuntime } from "../connect.ts";
import { print, printJson } from "../output.ts";

export function addPolicyCommands(program: Command): void {
  program
    .command("policy")
    .description("the rules that every action is held to")
    .command("apply")
    .description("make a new version of the policy current")
    .argument("<file>")
    .option("--json", "print the result as JSON")
    .action(async (file: string, { json }: JsonOption) => {
      const { written } = await readPolicy(file);
      const version = await withRuntime((runtime) => applyPolicy(runtime, written, person()));
      await (json ? printJson({ version }) : print(`Policy version ${version} is current.`));
    });
}
