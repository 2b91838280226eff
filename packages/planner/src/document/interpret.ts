import type { Json, JsonObject, JsonPath } from "@qualm/core";
import { type Expectation, expectationOf } from "./expectation.ts";
import { type Fault, quote } from "./fault.ts";
import { mostFaultsShown, mostNesting, tooDeep } from "./limits.ts";
import { entryNamed, knownSpelling, type Mapping, type Node } from "./node.ts";
import { readScalar } from "./scalar.ts";

/** Turns a document into the JSON that its schema expects: known keys in their own spelling, bare words typed. */
export function interpret(node: Node, expected: Expectation, faults: Fault[], path: JsonPath = []): Json {
  if (faults.length > mostFaultsShown) return null;
  if (path.length > mostNesting) {
    faults.push({ path: [], offset: node.offset, message: tooDeep });
    return null;
  }
  if (node.kind === "mapping") return interpretMapping(node, narrow(node, expected), faults, path);
  if (node.kind === "list") {
    const item = expectationOf(expected.items);
    return node.items.map((child, index) => interpret(child, item, faults, [...path, index]));
  }
  const { value, doubt } = readScalar(node, expected);
  if (doubt === undefined) return value;
  faults.push({ path, offset: node.offset, message: doubt });
  return node.text;
}

function interpretMapping(node: Mapping, expected: Expectation, faults: Fault[], path: JsonPath): JsonObject {
  const values = new Map<string, Json>();
  for (const entry of node.entries) {
    const key = knownSpelling(entry.key, expected.keys);
    const field = expected.fields.get(key);
    const inner = expectationOf(field ?? expected.rest);
    if (values.has(key)) {
      faults.push({ path, offset: entry.offset, message: `the key ${quote(key)} appears twice; keep one` });
    }
    const value = interpret(entry.value, inner, faults, [...path, key]);
    // `rules:` with every rule commented out is the same as no `rules`.
    const isLeftOut = value === null && field && !inner.types.has("null") && !inner.types.has("any");
    if (!isLeftOut) values.set(key, value);
  }
  return Object.fromEntries(values);
}

/** The choice of a discriminated union that a mapping picks. */
function narrow(node: Mapping, expected: Expectation): Expectation {
  if (!expected.tagged) return expected;
  const { key, options } = expected.tagged;
  const tag = entryNamed(node, key)?.value;
  if (tag?.kind !== "scalar") return expected;
  const name = knownSpelling(tag.text, expectationOf(expected.fields.get(key) ?? []).choices);
  const picks = (option: Expectation): boolean => expectationOf(option.fields.get(key) ?? []).choices.has(name);
  return options.map(expectationOf).find(picks) ?? expected;
}
