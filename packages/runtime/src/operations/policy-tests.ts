import {
  decide,
  describeAction,
  type Effect,
  messageOf,
  type Policy,
  type PolicyTest,
  type Verdict,
} from "@qualm/core";
import { checkArgs } from "@qualm/planner";
import { toolNamed } from "../gate/call.ts";
import { placeOf } from "../gate/place.ts";
import type { Runtime } from "../runtime.ts";
import { defaultAgentName } from "./start.ts";

export interface PolicyTestResult {
  name: string;
  expected: Verdict;
  /** Missing if the action could not be assessed. */
  verdict?: Verdict;
  reasons: string[];
  passed: boolean;
}

/** Runs a policy's own tests, with `folder` as their workspace. Executes nothing and contacts nothing. */
export async function testPolicy(runtime: Runtime, policy: Policy, folder: string): Promise<PolicyTestResult[]> {
  const results: PolicyTestResult[] = [];
  for (const test of policy.tests) {
    const { agent = defaultAgentName, tool, args, name = describeAction(test), verdict: expected } = test;
    try {
      const effects = test.effects ?? (await effectsOf(runtime, test, policy, folder));
      const { verdict, reasons } = decide({ agent, action: { tool, args }, effects }, policy);
      results.push({ name, expected, verdict, reasons, passed: verdict === expected });
    } catch (error) {
      results.push({ name, expected, reasons: [messageOf(error)], passed: false });
    }
  }
  return runtime.log.redacted(results);
}

async function effectsOf(runtime: Runtime, test: PolicyTest, policy: Policy, folder: string): Promise<Effect[]> {
  const tool = toolNamed(runtime, test.tool);
  const context = { ...placeOf(runtime, folder), policy, mayContact: false };
  return (await tool.assess(checkArgs(tool, test.args), context)).effects;
}

export function describeFailures(results: readonly PolicyTestResult[]): string[] {
  return results.flatMap(({ name, expected, verdict = "no verdict", reasons, passed }, index) =>
    passed ? [] : `tests[${index}] (${name}) expects ${expected} and gets ${verdict}. ${reasons.join(" ")}`,
  );
}
