import { realpathSync } from "node:fs";
import type { HookOptions } from "@qualm/gateway/hook";
import type { Scope } from "@qualm/gateway/install";
import type { Command } from "commander";
import type { JsonOption } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";

type InstallOptions = JsonOption & HookOptions & { user?: boolean };

const hostHelp = "claude-code, codex, gemini or cursor";

export function addHookCommands(program: Command): void {
  const hook = program
    .command("hook")
    .description("check a coding agent's tool call, given on standard input, or record its end")
    .argument("<host>", hostHelp)
    .option("--agent <name>", "the agent that the calls count as (default: the host's name)")
    .option("--timeout <seconds>", "block the call if checking it takes longer (default: 45)")
    .option("--inbox", "put questions to Qualm's inbox, even where the host could ask")
    // The launcher goes straight there, unless an option comes before the host.
    .action(async (host: string, options: HookOptions) => {
      const { argumentsFor, serveHook } = await import("@qualm/gateway/hook");
      await serveHook(argumentsFor(host, options));
    });

  const editing = (name: string, description: string): Command =>
    hook
      .command(name)
      .description(description)
      .argument("<host>", hostHelp)
      .option("--user", "in your own settings, for all projects, instead of this project's")
      .option("--json", "print the result as JSON");

  const install = editing("install", "add the hooks to a coding agent's settings");
  // It takes the hook's own options, and writes them into the command.
  install.configureHelp({ showGlobalOptions: true }).action(async (host: string, _, command: Command) => {
    const options = command.optsWithGlobals<InstallOptions>();
    const { installHooks, hostNamed } = await import("@qualm/gateway/install");
    const start = [process.execPath, realpathSync(process.argv[1] ?? "")];
    const change = installHooks(host, scopeOf(options), start, options);
    await (options.json
      ? printJson(change)
      : print(`${change.changed ? "Installed" : "Already installed"} in ${change.file}.`));
    const { reminder } = hostNamed(host).settings;
    if (reminder) tell(reminder);
  });

  editing("uninstall", "take the hooks out again").action(async (host: string, options: InstallOptions) => {
    const change = (await import("@qualm/gateway/install")).uninstallHooks(host, scopeOf(options));
    await (options.json
      ? printJson(change)
      : print(`${change.changed ? "Removed from" : "Not installed in"} ${change.file}.`));
  });
}

function scopeOf({ user }: InstallOptions): Scope {
  return { env: process.env, project: user ? undefined : process.cwd() };
}
