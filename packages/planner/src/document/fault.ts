import { clip, InputError, type JsonPath, printable } from "@qualm/core";
import { closest, distance } from "fastest-levenshtein";
import { mostFaultsShown } from "./limits.ts";

export interface Fault {
  path: JsonPath;
  message: string;
  /** Zod's code, for a fault that a schema found. */
  kind?: string;
  /** Where it is in the text, when the path doesn't say. */
  offset?: number;
}

const longestMessage = 600;
const longestName = 60;
const mostChoicesShown = 20;

export function under(path: JsonPath, faults: readonly Fault[]): Fault[] {
  return faults.map((fault) => ({ ...fault, path: [...path, ...fault.path] }));
}

/** One error for all the faults, a line each. `placeOf` gives a line's `file:line:column`. */
export function errorFrom(faults: readonly Fault[], placeOf: (fault: Fault) => string = () => ""): InputError {
  const lines = faults
    .slice(0, mostFaultsShown)
    .map((fault) =>
      [placeOf(fault), formatPath(fault.path), clip(fault.message, longestMessage)].filter(Boolean).join(": "),
    );
  if (faults.length > mostFaultsShown) lines.push(`There are more faults than these ${mostFaultsShown}.`);
  return new InputError(printable(lines.join("\n")));
}

export function quote(name: string): string {
  return JSON.stringify(clip(name, longestName));
}

/** The fix for a name that isn't one of `choices`: the nearest, or else all of them. */
export function suggest(name: string, choices: readonly string[]): string {
  if (choices.length === 0) return "there are none";
  const wanted = name.slice(0, longestName).toLowerCase();
  const nearest = closest(wanted, choices);
  const isNear = distance(wanted, nearest.toLowerCase()) <= Math.ceil(wanted.length / 3);
  if (isNear) return `did you mean ${quote(nearest)}?`;
  const shown = choices.slice(0, mostChoicesShown).join(", ");
  return `expected one of: ${shown}${choices.length > mostChoicesShown ? ", …" : ""}`;
}

function formatPath(path: JsonPath): string {
  const parts = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${clip(part, longestName)}`));
  return parts.join("").replace(/^\./, "");
}
