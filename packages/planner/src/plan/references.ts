import { type Action, InputError, isJsonObject, type Json, type JsonObject, mapStrings } from "@qualm/core";
import { quote, suggest } from "../document/fault.ts";

export type StepResults = Record<string, { status: string; output?: Json }>;

export interface Reference {
  /** As written, braces included. */
  text: string;
  step: string;
  /** From the step's result: `["output", "rows", "0"]`. Empty if the reference is malformed. */
  path: string[];
}

// Other `${{ … }}` text belongs to someone else, such as a workflow file that a step writes.
const marks = /\$(\$?)\{\{[ \t]{0,20}steps\b([^{}]{0,500}\}\})?/g;
const wellFormed = /^\.([\w-]+)\.(status|output(?:\.[\w-]+|\[\d+\]|\["[^"]*"\]|\['[^']*'\])*)\s*\}\}$/;
const segments = /\["([^"]*)"\]|\['([^']*)'\]|([\w-]+)/g;

/** Where the built-in tools take only text, though a result that is passed there is often an id or a count. */
const textArgs = new Set(["shell env", "shell stdin", "http headers", "http body", "fs.write content"]);

/** `$${{ steps.… }}` is the text itself, less one dollar. */
function referenceOf(text: string, escaped: string | undefined, rest = ""): Reference | undefined {
  if (escaped) return undefined;
  const [, step = "", path = ""] = wellFormed.exec(rest) ?? [];
  return { text, step, path: [...path.matchAll(segments)].map((match) => match[1] ?? match[2] ?? match[3] ?? "") };
}

export function referencesIn(text: string): Reference[] {
  return [...text.matchAll(marks)].flatMap(([whole, escaped, rest]) => referenceOf(whole, escaped, rest) ?? []);
}

/** False means that the value holds neither a reference nor an escaped one. */
export function mayRefer(value: Json | undefined): boolean {
  if (typeof value === "string") return value.includes("${{");
  return typeof value === "object" && value !== null && Object.values(value).some(mayRefer);
}

/**
 * The action with earlier results in place of its references. What a result holds is never read as a reference.
 * `standIns` has, for a step that has not run yet, the text to put in place of every reference to it.
 */
export function fillIn(action: Action, results: StepResults, standIns: Record<string, string> = {}): Action {
  if (!mayRefer(action.args)) return action;
  const resolve = (reference: Reference): Json =>
    Object.hasOwn(standIns, reference.step) ? `${standIns[reference.step]}` : lookUp(reference, results);
  const args = mapStrings(action.args, (text, path) => {
    const [first] = referencesIn(text);
    if (first?.text === text) {
      const value = resolve(first);
      return typeof value !== "object" && textArgs.has(`${action.tool} ${path[0]}`) ? String(value) : value;
    }
    return text.replace(marks, (whole: string, escaped: string, rest: string | undefined) => {
      const reference = referenceOf(whole, escaped, rest);
      if (!reference) return whole.slice(1);
      const value = resolve(reference);
      const filling = typeof value === "string" ? value : JSON.stringify(value);
      return path.at(-1) === "url" ? urlPart(filling, reference) : filling;
    });
  });
  return { tool: action.tool, args: args as JsonObject };
}

/** For an action that doesn't come from a plan: `fillIn` gives it back exactly, whatever its text looks like. */
export function withoutReferences(action: Action): Action {
  if (!mayRefer(action.args)) return action;
  const args = mapStrings(action.args, (text) => text.replace(marks, (mark) => `$${mark}`));
  return { tool: action.tool, args: args as JsonObject };
}

function urlPart(text: string, reference: Reference): string {
  // No encoding keeps these from climbing the URL's path.
  if (text === "." || text === "..") throw new InputError(`${reference.text} is "${text}", which can't go in a URL`);
  return encodeURIComponent(Buffer.from(text).toString());
}

function lookUp({ text, step, path }: Reference, results: StepResults): Json {
  const result = Object.hasOwn(results, step) ? results[step] : undefined;
  if (!result) throw new InputError(`${text}: step ${quote(step)} has no result`);
  let value: Json = result;
  for (const [depth, field] of path.entries()) {
    const fields = (isJsonObject(value) || Array.isArray(value) ? value : {}) as JsonObject;
    const next = Object.hasOwn(fields, field) ? fields[field] : undefined;
    if (next === undefined) {
      const cause =
        depth === 0
          ? `step ${quote(step)} has no output, as its status is ${result.status}`
          : `${path.slice(0, depth).join(".")} has no field ${quote(field)}; ${suggest(field, Object.keys(fields))}`;
      throw new InputError(`${text}: ${cause}`);
    }
    value = next;
  }
  return value;
}
