import type { JsonPath } from "@qualm/core";
import { z } from "zod";
import { type Fault, quote, suggest } from "./fault.ts";
import { mostFaultsShown } from "./limits.ts";

export type Validated<T> = { value: T; faults?: undefined } | { value?: undefined; faults: Fault[] };

const typeNames: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping of names to values",
  record: "a mapping of names to values",
};

/** Parses a value, and words what is wrong with it for the person who wrote it. */
export function validate<T>(schema: z.ZodType<T>, input: unknown): Validated<T> {
  const result = schema.safeParse(input);
  if (result.success) return { value: result.data };
  // Parsing with an error map is slower, so it is kept for values that are known to be wrong.
  const { issues } = schema.safeParse(input, { error: explain }).error ?? result.error;
  return { faults: issues.slice(0, mostFaultsShown + 1).flatMap(faultsOf) };
}

function faultsOf(issue: z.core.$ZodIssue): Fault[] {
  const path = issue.path as JsonPath;
  if (issue.code === "unrecognized_keys") {
    const lines = issue.message.split("\n");
    return issue.keys
      .slice(0, mostFaultsShown + 1)
      .map((key, index) => ({ path: [...path, key], kind: issue.code, message: lines[index] ?? issue.message }));
  }
  if (issue.code !== "invalid_union") return [{ path, kind: issue.code, message: issue.message }];
  // The choice that got past the outer shape is the one that was meant.
  const meant = issue.errors.find((issues) => issues.every((inner) => inner.path.length > 0));
  if (meant) return meant.flatMap((inner) => faultsOf({ ...inner, path: [...path, ...inner.path] }));
  const messages = new Set(issue.errors.flatMap((issues) => issues[0]?.message ?? []));
  return [{ path, message: [...messages].join(", or ") || issue.message }];
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : undefined;
      return issue.keys
        .slice(0, mostFaultsShown + 1)
        .map((key) => `unknown key ${quote(key)}${known ? `; ${suggest(key, known)}` : ""}`)
        .join("\n");
    }
    case "invalid_type": {
      const expected = typeNames[issue.expected] ?? issue.expected;
      return issue.input === undefined
        ? `missing; add ${expected}`
        : `expected ${expected}, not ${describe(issue.input)}`;
    }
    case "invalid_value": {
      const choices = issue.values.map(String);
      if (issue.input === undefined) return `missing; add one of: ${choices.join(", ")}`;
      return `can't be ${describe(issue.input)}; ${suggest(String(issue.input), choices)}`;
    }
    case "too_small":
      if (issue.input === "") return "can't be empty";
      return typeof issue.input === "number"
        ? `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}, not ${issue.input}`
        : undefined;
    case "too_big":
      return typeof issue.input === "number"
        ? `must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}, not ${issue.input}`
        : undefined;
    default:
      return undefined;
  }
}

function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "a list" : "a mapping";
}
