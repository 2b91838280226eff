import type { Action, JsonPath, Step, ToolSpec } from "@qualm/core";
import { expectationOf } from "../document/expectation.ts";
import { type Fault, quote, suggest, under } from "../document/fault.ts";
import { mostFaultsShown } from "../document/limits.ts";
import { validate } from "../document/validate.ts";
import { unknownTool, validateArgs } from "./check-args.ts";
import { stepsNamedIn } from "./conditions.ts";
import { type PlacedReference, referencedSteps, referencesOf } from "./referenced-steps.ts";
import { stepFrom, writtenStepSchema } from "./written-plan.ts";

interface Scope {
  tools: readonly ToolSpec[];
  /** The ids that may be named at this point of the plan. */
  ids: Set<string>;
}

export function checkSteps(
  written: readonly unknown[],
  tools: readonly ToolSpec[],
  given: readonly string[],
): { steps: Step[]; faults: Fault[] } {
  const scope: Scope = { tools, ids: new Set(given) };
  const steps: Step[] = [];
  const faults: Fault[] = [];
  for (const [index, item] of written.entries()) {
    if (faults.length > mostFaultsShown) break;
    const result = validate(writtenStepSchema, item);
    if (result.faults) {
      faults.push(
        ...under(
          [index],
          result.faults.map((fault) => withArgumentAdvice(fault, tools)),
        ),
      );
      // Later steps that name this one are not at fault.
      scope.ids.add(String((item as Partial<Step> | null)?.id ?? index + 1));
      continue;
    }
    const step = stepFrom(result.value, index);
    faults.push(...under([index], stepFaults(step, scope).slice(0, mostFaultsShown + 1)));
    steps.push(step);
  }
  return { steps: faults.length > 0 ? [] : steps.map(needingWhatItUses), faults };
}

/** An argument written beside `tool` is the commonest slip, and the nearest key of a step is no help with it. */
function withArgumentAdvice(fault: Fault, tools: readonly ToolSpec[]): Fault {
  const key = `${fault.path.at(-1)}`;
  const isArgument =
    fault.kind === "unrecognized_keys" && tools.some(({ schema }) => expectationOf(schema).keys.has(key));
  return isArgument ? { ...fault, message: `${quote(key)} is an argument; put it under "args"` } : fault;
}

/** A step that runs beside others must still wait for those whose results it uses. */
function needingWhatItUses(step: Step): Step {
  if (!step.needs) return step;
  return { ...step, needs: [...new Set([...step.needs, ...referencedSteps(step)])].filter((id) => id !== step.id) };
}

function stepFaults(step: Step, scope: Scope): Fault[] {
  const before = [
    ...(scope.ids.has(step.id) ? [{ path: ["id"], message: `an earlier step has the id ${quote(step.id)} too` }] : []),
    ...(step.needs ?? []).flatMap((id, index) => idFaults(id, ["needs", index], scope)),
    ...(step.when === undefined ? [] : stepsNamedIn(step.when)).flatMap((id) => idFaults(id, ["when"], scope)),
    ...actionFaults(step, scope),
  ];
  scope.ids.add(step.id);
  return [
    ...before,
    ...(step.undo ? under(["undo"], actionFaults(step.undo, scope)) : []),
    ...(step.verify ? under(["verify"], actionFaults(step.verify, scope)) : []),
  ];
}

function idFaults(id: string | undefined, path: JsonPath, { ids }: Scope): Fault[] {
  if (id === undefined) return [{ path, message: 'name the step that is meant: steps.ID, or steps["ID"]' }];
  return ids.has(id) ? [] : [{ path, message: `no earlier step has the id ${quote(id)}; ${suggest(id, [...ids])}` }];
}

function actionFaults(action: Action, scope: Scope): Fault[] {
  const tool = scope.tools.find(({ name }) => name === action.tool);
  if (!tool) {
    const names = scope.tools.map(({ name }) => name);
    return [{ path: ["tool"], message: unknownTool(action.tool, names) }];
  }
  const references = referencesOf(action);
  const { faults = [] } = validateArgs(tool, action.args);
  return under(
    ["args"],
    [
      ...faults.filter((fault) => !references.some((reference) => maySettle(reference, fault))),
      ...references.flatMap((reference) => referenceFaults(reference, tool, scope)),
    ],
  );
}

/** Whether the fault may be gone once the reference is filled in. The arguments are checked again then. */
function maySettle({ at, isWhole }: PlacedReference, { path, kind }: Fault): boolean {
  const isSamePlace = at.length === path.length && at.every((part, index) => part === path[index]);
  return isSamePlace && kind !== "unrecognized_keys" && (isWhole || kind !== "invalid_type");
}

function referenceFaults({ text, step, path, at }: PlacedReference, tool: ToolSpec, scope: Scope): Fault[] {
  if (path.length === 0) {
    const fix = "write ${{ steps.ID.output.FIELD }}, or start with $${{ to keep it as text";
    return [{ path: at, message: `${quote(text)} is not a reference; ${fix}` }];
  }
  const carrier = tool.codeArgs?.[`${at[0]}`];
  if (carrier === undefined) return idFaults(step, at, scope);
  return [{ path: at, message: `a result here would be run as code; pass ${text} through "${carrier}" instead` }];
}
