import { type Action, type JsonPath, mapStrings, type Step } from "@qualm/core";
import { stepsNamedIn } from "./conditions.ts";
import { mayRefer, type Reference, referencesIn } from "./references.ts";

export interface PlacedReference extends Reference {
  /** Where it stands in the action's arguments. */
  at: JsonPath;
  /** It is the whole value, so it can turn out to be of any type. */
  isWhole: boolean;
}

export function referencesOf(action: Action | undefined): PlacedReference[] {
  if (!action || !mayRefer(action.args)) return [];
  const found: PlacedReference[] = [];
  mapStrings(action.args, (text, at) => {
    for (const reference of referencesIn(text)) found.push({ ...reference, at, isWhole: reference.text === text });
    return text;
  });
  return found;
}

/** The ids of the steps whose results this one uses. Its `undo` and `verify` can put its own id among them. */
export function referencedSteps(step: Step): string[] {
  const inArgs = [step, step.undo, step.verify].flatMap(referencesOf).map((reference) => reference.step);
  const inCondition = step.when === undefined ? [] : stepsNamedIn(step.when);
  return [...new Set([...inArgs, ...inCondition])].filter((id) => id !== undefined);
}
