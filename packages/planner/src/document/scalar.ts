import type { Json } from "@qualm/core";
import { CORE_SCHEMA } from "js-yaml";
import type { Expectation } from "./expectation.ts";
import { knownSpelling, type Scalar } from "./node.ts";

export type Reading = { value: Json; doubt?: undefined } | { value?: undefined; doubt: string };

const quotedLiteral = /^(?:true|false|-?\d+(?:\.\d+)?)$/;
const switches = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

/** What a scalar means where it stands: `no` is false for a switch, and the word itself for a name. */
export function readScalar({ text, style }: Scalar, { types, choices }: Expectation): Reading {
  const accepts = (type: string): boolean => types.has(type) || types.has("any");
  const acceptsText = accepts("string") || choices.size > 0;
  const asText = { value: accepts("string") ? text : knownSpelling(text, choices) };
  // A quoted "2" or "true" means one thing only, where text is of no use.
  if (style === "text" && (acceptsText || !quotedLiteral.test(text))) return asText;

  const wantsScalar = choices.size > 0 || ["string", "number", "boolean"].some((type) => types.has(type));
  if (text === "" && wantsScalar && !accepts("null")) {
    return { doubt: "has no value; add one, in quotes if it is empty or starts with #, or remove the line" };
  }
  const typed = CORE_SCHEMA.resolveImplicitScalarTag(text).value as Json;
  if (typed === null) {
    const mayBeHome = text === "~" && types.has("string");
    return mayBeHome ? { doubt: 'a bare ~ means "no value" in YAML; write "~" in quotes, or null' } : { value: null };
  }
  if (typeof typed === "string") {
    return acceptsText || !types.has("boolean") ? asText : { value: switches.get(text.toLowerCase()) ?? text };
  }
  if (!accepts(typeof typed)) return acceptsText ? asText : { value: typed };
  if (typeof typed !== "number") return { value: typed };

  const isInexact = !Number.isFinite(typed) || (/^[-+]?\d+$/.test(text) && !Number.isSafeInteger(typed));
  if (isInexact) return { doubt: `${text} can't be kept exactly as a number; put it in quotes` };
  if (style === "literal" || text === String(typed)) return { value: typed };
  if (accepts("string")) {
    return { doubt: `${text} could be text or a number; write "${text}" for the text, or ${typed} for the number` };
  }
  const mayBeOctal = /^[-+]?0\d+$/.test(text) && Math.abs(typed) > 7;
  return mayBeOctal ? { doubt: `${text} could be decimal or octal; write ${typed}, or 0o${typed}` } : { value: typed };
}
