import { z } from "zod";

type Schema = z.core.$ZodType;

/** What a schema accepts at one place in a document, with its wrappers and unions looked through. */
export interface Expectation {
  /** Zod's names for the types: `string`, `number`, `boolean`, `null`; `any` where it doesn't say. */
  types: Set<string>;
  /** The texts that enums and literals allow. */
  choices: Set<string>;
  keys: Set<string>;
  fields: Map<string, Schema[]>;
  /** The values under keys that aren't known. */
  rest: Schema[];
  items: Schema[];
  /** For a discriminated union: the key that picks a choice, and the choices. */
  tagged?: { key: string; options: readonly Schema[] };
}

/** For a schema that checks its input by hand: another that shows the reader which keys and types to expect. */
export const readingGuides = new WeakMap<Schema, () => Schema>();

const anything = z.unknown();
const known = new WeakMap<object, Expectation>();

/** Takes one schema, or the alternatives that an `Expectation` holds for a field or an item. */
export function expectationOf(schemas: Schema | readonly Schema[]): Expectation {
  let expectation = known.get(schemas);
  if (expectation) return expectation;
  expectation = { types: new Set(), choices: new Set(), keys: new Set(), fields: new Map(), rest: [], items: [] };
  const alternatives = [schemas].flat();
  for (const schema of alternatives.length > 0 ? alternatives : [anything]) gather(schema, expectation);
  known.set(schemas, expectation);
  return expectation;
}

function gather(schema: Schema, into: Expectation): void {
  const { def } = ((readingGuides.get(schema)?.() ?? schema) as z.core.$ZodTypes)._zod;
  if (def.type === "nullable") into.types.add("null");
  if ("innerType" in def) {
    gather(def.innerType, into);
    return;
  }
  switch (def.type) {
    case "pipe":
      gather(def.in._zod.def.type === "transform" ? def.out : def.in, into);
      break;
    case "lazy":
      gather((schema as z.core.$ZodLazy)._zod.innerType, into);
      break;
    case "intersection":
      for (const side of [def.left, def.right]) gather(side, into);
      break;
    case "union":
      if ("discriminator" in def) into.tagged = { key: `${def.discriminator}`, options: def.options };
      for (const option of def.options) gather(option, into);
      break;
    case "object":
      for (const [key, field] of Object.entries(def.shape)) addField(key, field, into);
      if (def.catchall && def.catchall._zod.def.type !== "never") into.rest.push(def.catchall);
      break;
    case "record":
      for (const key of def.keyType._zod.values ?? []) addField(String(key), def.valueType, into);
      into.rest.push(def.valueType);
      break;
    case "array":
      into.items.push(def.element);
      break;
    case "enum":
    case "literal":
      for (const value of schema._zod.values ?? []) {
        if (typeof value === "string") into.choices.add(value);
        else into.types.add(value === null ? "null" : typeof value);
      }
      break;
    default:
      into.types.add(["string", "number", "boolean", "null"].includes(def.type) ? def.type : "any");
  }
}

function addField(key: string, schema: Schema, into: Expectation): void {
  into.keys.add(key);
  into.fields.getOrInsert(key, []).push(schema);
}
