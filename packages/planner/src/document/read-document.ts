import { InputError, type Json } from "@qualm/core";
import stripJsonComments from "strip-json-comments";
import type { ZodType } from "zod";
import { expectationOf } from "./expectation.ts";
import { errorFrom, type Fault } from "./fault.ts";
import { interpret } from "./interpret.ts";
import { mostDocumentBytes, tooLarge } from "./limits.ts";
import { type Node, offsetOf } from "./node.ts";
import { parseDocument } from "./parse.ts";
import { SyntaxFault } from "./syntax.ts";
import { validate } from "./validate.ts";

export interface Document<T> {
  value: T;
  /** The plain JSON that the schema accepted. Parsing it again gives `value`. */
  written: Json;
}

/**
 * Reads YAML, or JSON if `file` ends in `.json` or `.jsonc`. Faults are thrown together as one `InputError`:
 *
 *     policy.yaml:4:5: rules[0].verdikt: unknown key "verdikt"; did you mean "verdict"?
 */
export function readDocument<T>(text: string, file: string, schema: ZodType<T>): Document<T> {
  if (Buffer.byteLength(text) > mostDocumentBytes) throw new InputError(`${file}: ${tooLarge}`);
  const source = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const root = parse(source, file);
  const doubts: Fault[] = [];
  const written = interpret(root, expectationOf(schema), doubts);
  const result = doubts.length > 0 ? { faults: doubts } : validate(schema, written);
  if (!result.faults) return { value: result.value, written };
  throw errorFrom(result.faults, ({ offset, path }) => placeOf(file, source, offset ?? offsetOf(root, path)));
}

function parse(source: string, file: string): Node {
  const isJson = /\.jsonc?$/i.test(file);
  try {
    // Comments become spaces, so positions hold.
    return parseDocument(isJson ? stripJsonComments(source) : source, isJson);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    throw errorFrom([{ path: [], message: error.message }], () => placeOf(file, source, error.offset));
  }
}

function placeOf(file: string, source: string, offset: number): string {
  const lines = source.slice(0, offset).split("\n");
  return `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}
