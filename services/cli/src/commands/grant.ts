import { type Verb, verbs } from "@qualm/core";
import { issueGrant, listGrants, revokeGrant } from "@qualm/runtime";
import { type Command, InvalidArgumentError } from "commander";
import { commaList, duration } from "../arguments.ts";
import { type JsonOption, person, withReadOnlyRuntime, withRuntime } from "../connect.ts";
import { print, printJson, tell } from "../output.ts";
import { grantLine } from "../render/policy.ts";
import { resource } from "./audit-options.ts";

interface GrantOptions extends JsonOption {
  for: number;
  agent?: string;
  tool?: string;
  verbs?: Verb[];
  rules?: string[];
  reason?: string;
}

export function addGrantCommands(program: Command): void {
  const grant = program.command("grant").description("say yes in advance, to some changes and for some time");
  grant
    .command("add")
    .description("let changes to a resource, and to all below it, run unasked")
    .argument("<resource>", "a path or a URI", resource)
    .requiredOption("--for <duration>", 'how long, such as "2h"', duration)
    .option("--agent <name>", "only for this agent")
    .option("--tool <name>", "only through this tool")
    .option("--verbs <verbs>", "default: create,modify,send,control", verbList)
    .option("--rules <ids>", "soft rules whose question it answers too", commaList)
    .option("--reason <why>", "shown in each verdict that it decides")
    .option("--json", "print the result as JSON")
    .action(async (uri: string, { json, for: forMs, ...scope }: GrantOptions) => {
      const issued = await withRuntime((runtime) =>
        issueGrant(runtime, { ...scope, resource: uri, forMs, by: person() }),
      );
      await (json ? printJson(issued) : print(grantLine(issued)));
    });

  grant
    .command("list", { isDefault: true })
    .description("the live grants")
    .option("--json", "print JSON Lines")
    .action(async ({ json }: JsonOption) => {
      const grants = await withReadOnlyRuntime(listGrants);
      for (const each of grants) await (json ? printJson(each) : print(grantLine(each)));
      if (grants.length === 0 && !json) tell("There are no live grants.");
    });

  grant
    .command("revoke")
    .description("end a grant now")
    .argument("<id>")
    .option("--json", "print the result as JSON")
    .action(async (id: string, { json }: JsonOption) => {
      await withRuntime((runtime) => revokeGrant(runtime, id, person()));
      await (json ? printJson({ revoked: id }) : print(`${id} is revoked.`));
    });
}

function verbList(text: string): Verb[] {
  return commaList(text).map((word) => {
    const verb = verbs.find((each) => each === word);
    if (verb) return verb;
    throw new InvalidArgumentError(`Expected some of ${verbs.join(", ")}.`);
  });
}
