import { type ASTNode, parse } from "@marcbachmann/cel-js";
import { Conditions, InputError, type Json, messageOf } from "@qualm/core";
import type { StepResults } from "./references.ts";

export const stepConditions = new Conditions<{ steps: StepResults }>((environment) =>
  environment.registerVariable("steps", "map"),
);

export const expectations = new Conditions<{ output: Json }>((environment) =>
  environment.registerVariable("output", "dyn"),
);

/** Throws `InputError` if the condition can't be evaluated: a missing field is neither true nor false. */
export function stepConditionHolds(when: string, results: StepResults): boolean {
  return evaluate(stepConditions, when, { steps: results });
}

/** Throws `InputError` if the expectation can't be evaluated. */
export function expectationHolds(expect: string, output: Json): boolean {
  return evaluate(expectations, expect, { output });
}

function evaluate<Variables extends object>(
  conditions: Conditions<Variables>,
  text: string,
  variables: Variables,
): boolean {
  try {
    return conditions.holds(text, variables);
  } catch (error) {
    throw new InputError(`the condition ${text} can't be evaluated: ${messageOf(error).split("\n", 1)[0]}`);
  }
}

/** The id in each use of `steps` in a valid condition, or `undefined` where a use doesn't name one step. */
export function stepsNamedIn(when: string): (string | undefined)[] {
  return namesIn(parse(when).ast);
}

function namesIn(part: unknown): (string | undefined)[] {
  if (Array.isArray(part)) return part.flatMap(namesIn);
  if (typeof part !== "object" || part === null || !("op" in part)) return [];
  const node = part as ASTNode;
  if (isSteps(node)) return [undefined];
  if (node.op === "." && isSteps(node.args[0])) return [node.args[1]];
  if (node.op === "[]" && isSteps(node.args[0])) {
    const key = node.args[1];
    return [key.op === "value" && typeof key.args === "string" ? key.args : undefined];
  }
  return namesIn(node.args);
}

function isSteps(node: ASTNode): boolean {
  return node.op === "id" && node.args === "steps";
}
