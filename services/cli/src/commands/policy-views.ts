import type { Json } from "@qualm/core";
import {
  describeFailures,
  diffPolicies,
  doubtsAbout,
  policyHistory,
  policyStatus,
  readPolicy,
  testPolicy,
  writtenAs,
} from "@qualm/runtime";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { type JsonOption, withReadOnlyRuntime } from "../connect.ts";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson, tell } from "../output.ts";
import { counted } from "../render/counted.ts";
import { block, line } from "../render/line.ts";
import { differenceLines, looseningLines, policyStatusLines, versionLines } from "../render/policy.ts";
import { policyText } from "../render/policy-text.ts";

/** The policy's commands that change nothing. */
export function addPolicyViews(policy: Command): void {
  const view = (name: string, description: string): Command =>
    policy.command(name).description(description).option("--json", "print the result as JSON");

  view("validate", "check a policy file, and run its tests")
    .argument("<file>")
    .action(async (file: string, { json }: JsonOption) => {
      const read = await readPolicy(file);
      const [tests, { loosens }] = await withReadOnlyRuntime((runtime) => {
        tell(...doubtsAbout(read.policy, [...runtime.tools.keys()]));
        return Promise.all([testPolicy(runtime, read.policy, process.cwd()), diffPolicies(runtime, read.written)]);
      });
      const failures = describeFailures(tests);
      const passes = `passes ${tests.length - failures.length} of ${counted(tests.length, "test")}`;
      const summary = `${file} is well formed, and ${tests.length === 0 ? "has no tests" : passes}.`;
      await (json
        ? printJson({ ok: failures.length === 0, tests, loosens })
        : print(summary, ...failures.map((failure) => line("  ", ["red", failure])), ...looseningLines(loosens)));
      if (failures.length > 0) process.exitCode = exitCodes.failed;
    });

  view("diff", "what a file or a version changes in the current policy, or the second in the first")
    .argument("<first>", "a file, or a version's number")
    .argument("[second]")
    .action(async (first: string, second: string | undefined, { json }: JsonOption) => {
      const [from, to] =
        second === undefined ? [undefined, await sideOf(first)] : [await sideOf(first), await sideOf(second)];
      const result = await withReadOnlyRuntime((runtime) => diffPolicies(runtime, to, from));
      await (json
        ? printJson(result)
        : print(...differenceLines(result.differences), ...looseningLines(result.loosens)));
      if (result.differences.length === 0 && !json) tell("They are the same.");
    });

  view("show", "a version, as YAML")
    .argument("[version]", "default: the current one", wholeNumber)
    .action((version: number | undefined, { json }: JsonOption) =>
      withReadOnlyRuntime(async ({ log, view: { governance } }) => {
        const written = log.redacted(writtenAs(governance.policies, version ?? governance.policyVersion));
        await (json ? printJson(written) : print(...block("", policyText(written, ".yaml"))));
      }),
    );

  view("history", "every version, newest first, with what it changed").action(async ({ json }: JsonOption) => {
    const versions = await withReadOnlyRuntime(policyHistory);
    for (const version of versions) await (json ? printJson(version) : print(...versionLines(version)));
    if (versions.length === 0 && !json) tell("No policy has been applied, so the default holds.");
  });

  view("status", "what is current, on trial and proposed").action(async ({ json }: JsonOption) => {
    const status = await withReadOnlyRuntime(policyStatus);
    await (json ? printJson(status) : print(...policyStatusLines(status)));
  });
}

async function sideOf(argument: string): Promise<number | Json> {
  return /^\d+$/.test(argument) ? Number(argument) : (await readPolicy(argument)).written;
}
