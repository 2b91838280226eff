import { type Role, roles } from "@qualm/core";
import { Tokens } from "@qualm/server/tokens";
import { type Command, Option } from "commander";
import { duration } from "../arguments.ts";
import { type JsonOption, person, withReadOnlyRuntime, withRuntime } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { table } from "../render/line.ts";

interface CreateOptions extends JsonOption {
  role: Role;
  agent?: string;
  for?: number;
}

export function addTokenCommands(program: Command): void {
  const tokens = program.command("token").description("who may use the API");

  tokens
    .command("list", { isDefault: true })
    .description("list the live tokens")
    .option("--json", "print JSON Lines")
    .action(({ json }: JsonOption) =>
      withReadOnlyRuntime(async (runtime) => {
        const all = await new Tokens(runtime).list();
        const rows = all.map(({ name, role, agent = "", expiresAt = "never" }) => [name, role, agent, expiresAt]);
        if (json) for (const token of all) await printJson(token);
        else if (all.length === 0) tell("There are no tokens.");
        else print(...table(["name", "role", "agent", "expires"], rows));
      }),
    );

  tokens
    .command("create")
    .description("make a token, which is shown only this once")
    .argument("<name>", "what the log calls its holder")
    .addOption(new Option("--role <role>", "what it may do").choices(roles).makeOptionMandatory())
    .option("--agent <name>", "for the role agent, the one that it acts as (default: the token's name)")
    .option("--for <duration>", "how long it lasts (default: until it is revoked)", duration)
    .option("--json", "print the result as JSON")
    .action((name: string, { json, role, agent, for: forMs }: CreateOptions) =>
      withRuntime(async (runtime) => {
        const token = await new Tokens(runtime).create({ name, role, agent, forMs }, person());
        // `print` would redact it.
        await (json ? printJson({ name, role, token }) : process.stdout.write(`${token}\n`));
      }),
    );

  tokens
    .command("revoke")
    .description("end a token, at once and on every server")
    .argument("<name>")
    .option("--json", "print the result as JSON")
    .action((name: string, { json }: JsonOption) =>
      withRuntime(async (runtime) => {
        await new Tokens(runtime).revoke(name, person());
        await (json ? printJson({ revoked: name }) : print(`${name} is revoked.`));
      }),
    );
}
