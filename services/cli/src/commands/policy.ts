import { InputError } from "@qualm/core";
import {
  applyPolicy,
  approveProposal,
  type ChangeOptions,
  declineProposal,
  doubtsAbout,
  type PolicyOutcome,
  promotePolicy,
  type Runtime,
  readPolicy,
  revertPolicy,
  UnconfirmedError,
  withdrawPolicy,
} from "@qualm/runtime";
import { type Command, InvalidArgumentError, Option } from "commander";
import { wholeNumber } from "../arguments.ts";
import { canConfirm, confirm } from "../confirm.ts";
import { type JsonOption, person, withRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson, tell } from "../output.ts";
import { looseningLines, policyOutcomeLines } from "../render/policy.ts";
import { addPolicyViews } from "./policy-views.ts";

interface ChangeFlags extends JsonOption {
  note?: string;
  confirm?: boolean;
  shadow?: boolean;
  canary?: number;
}

export function addPolicyCommands(program: Command): void {
  const policy = program.command("policy").description("the rules that every action is held to");
  const canary = (): Option =>
    new Option("--canary <percent>", "only for this share of the agents, such as 10%").argParser(share);

  withChangeFlags(policy.command("apply"))
    .description("make a new version of the policy current, or put it on trial")
    .argument("<file>")
    .option("--shadow", "decide nothing: `policy status` shows what it would have changed")
    .addOption(canary().conflicts("shadow"))
    .action(async (file: string, flags: ChangeFlags) => {
      const read = await readPolicy(file);
      await change(flags, (runtime, options) => {
        tell(...doubtsAbout(read.policy, [...runtime.tools.keys()]));
        return applyPolicy(runtime, read.written, person(), options);
      });
    });

  withChangeFlags(policy.command("revert"))
    .description("make an earlier version current again")
    .argument("[version]", "default: the one that was current before", wholeNumber)
    .action((version: number | undefined, flags: ChangeFlags) =>
      change(flags, (runtime, options) => revertPolicy(runtime, version, person(), options)),
    );

  withChangeFlags(policy.command("promote"))
    .description("make the version on trial current")
    .addOption(canary())
    .action((flags: ChangeFlags) => change(flags, (runtime, options) => promotePolicy(runtime, person(), options)));

  policy
    .command("withdraw")
    .description("end a trial")
    .option("--reason <why>")
    .option("--json", "print the result as JSON")
    .action(async ({ json, reason }: JsonOption & { reason?: string }) => {
      const version = await withRuntime((runtime) => withdrawPolicy(runtime, person(), reason));
      await (json ? printJson({ version, status: "withdrawn" }) : print(`Policy version ${version} is withdrawn.`));
    });

  policy
    .command("approve")
    .description("be the second approver of a change that loosens a hard rule")
    .argument("<proposal>")
    .option("--json", "print the result as JSON")
    .action((id: string, flags: JsonOption) => change(flags, (runtime) => approveProposal(runtime, id, person())));

  policy
    .command("reject")
    .description("turn such a change down")
    .argument("<proposal>")
    .option("--json", "print the result as JSON")
    .action(async (id: string, { json }: JsonOption) => {
      await withRuntime((runtime) => declineProposal(runtime, id, person()));
      await (json ? printJson({ proposal: id, status: "rejected" }) : print(`${id} is rejected.`));
    });

  addPolicyViews(policy);
}

function withChangeFlags(command: Command): Command {
  return command
    .option("--note <text>", "why, for the history")
    .option("--confirm", "go ahead even if it loosens a hard rule")
    .option("--json", "print the result as JSON");
}

async function change(
  flags: ChangeFlags,
  make: (runtime: Runtime, options: ChangeOptions) => Promise<PolicyOutcome>,
): Promise<void> {
  const options: ChangeOptions = { note: flags.note, confirmed: flags.confirm };
  if (flags.shadow) options.trial = { mode: "shadow" };
  if (flags.canary !== undefined) options.trial = { mode: "canary", share: flags.canary };
  const outcome = await withRuntime((runtime) =>
    make(runtime, options).catch(async (error: unknown) => {
      if (!(error instanceof UnconfirmedError) || !canConfirm(flags)) throw error;
      tell(...looseningLines(error.loosens));
      if (!(await confirm("Go ahead?"))) throw new InputError("The policy stays as it is.");
      return make(runtime, { ...options, confirmed: true });
    }),
  );
  await (flags.json ? printJson(outcome) : print(...policyOutcomeLines(outcome)));
  if (outcome.status === "proposed") process.exitCode = exitCodes.waiting;
}

function share(text: string): number {
  const percent = /^\d+(?:\.\d+)?%$/.test(text) ? Number.parseFloat(text) : 0;
  if (percent > 0 && percent <= 100) return percent / 100;
  throw new InvalidArgumentError('Expected a share above 0% and up to 100%, such as "10%".');
}
