import type { LanguageModelV4FunctionTool, LanguageModelV4ToolCall } from "@ai-sdk/provider";
import { type Claim, InputError, isJsonObject, type JsonObject, messageOf, type ToolSpec } from "@qualm/core";
import { z } from "zod";
import { expectationOf } from "../document/expectation.ts";
import { checkArgs, unknownTool } from "../plan/check-args.ts";
import { alternativeField, claimFields, claimFrom, claimInput } from "./claim.ts";
import { wireName } from "./messages.ts";

type InputSchema = LanguageModelV4FunctionTool["inputSchema"];

interface Offer {
  tool: ToolSpec;
  /** What the model calls it. */
  name: string;
  schema: InputSchema;
  /** Put before the claim's fields when the tool has arguments of those names. */
  claimPrefix: string;
}

const inputSchemas = new WeakMap<z.ZodType, InputSchema>();

/** Tools as a model sees them, and the way back from its calls to actions. */
export class Toolbox {
  readonly #offers = new Map<string, Offer>();

  constructor(tools: readonly ToolSpec[]) {
    for (const [index, tool] of tools.entries()) {
      const plain = wireName(tool.name);
      const isTaken = this.#offers.has(plain) || tools.some((other) => other !== tool && other.name === plain);
      const name = isTaken ? wireName(`t${index}_${plain}`) : plain;
      const schema = inputSchemaOf(tool.schema);
      const clashes = Object.keys({ ...claimFields, ...alternativeField }).some((field) => schema.properties?.[field]);
      this.#offers.set(name, { tool, name, schema, claimPrefix: clashes ? "call_" : "" });
    }
  }

  definitions(needsClaim: (tool: ToolSpec) => boolean): LanguageModelV4FunctionTool[] {
    return [...this.#offers.values()].map(({ tool, name, schema, claimPrefix }) => {
      const claim = needsClaim(tool) ? prefixed(claimPrefix, claimFields) : {};
      const alternative = needsClaim(tool) ? prefixed(claimPrefix, alternativeField) : {};
      const properties = { ...schema.properties, ...claim, ...alternative };
      const required = [...(schema.required ?? []), ...Object.keys(claim)];
      const inputSchema: InputSchema = { ...schema, type: "object", properties, required };
      return { type: "function", name, description: tool.description, inputSchema };
    });
  }

  /** A past call, as the model would have written it. */
  write(toolName: string, args: JsonObject, claim: Claim | undefined): { name: string; input: JsonObject } {
    const offer = this.#find(toolName);
    return {
      name: offer?.name ?? toolName,
      input: { ...args, ...prefixed(offer?.claimPrefix ?? "", claimInput(claim ?? {})) },
    };
  }

  /** Throws `InputError` with what the model must put right. */
  read({ toolName, input }: LanguageModelV4ToolCall): {
    tool: ToolSpec;
    args: JsonObject;
    claim?: Claim;
    isAlternative: boolean;
  } {
    const offer = this.#find(toolName);
    if (!offer) throw new InputError(unknownTool(toolName, [...this.#offers.keys()]));
    const { tool, claimPrefix } = offer;
    const {
      [`${claimPrefix}reason`]: reason,
      [`${claimPrefix}confidence`]: confidence,
      [`${claimPrefix}expected`]: expected,
      [`${claimPrefix}rules_at_risk`]: rules,
      [`${claimPrefix}or_previous`]: orPrevious,
      ...given
    } = parseInput(input);
    const args = withoutEmptyOptions(given, tool.schema);
    checkArgs(tool, args);
    return {
      tool,
      args,
      claim: claimFrom(reason, confidence, expected, rules),
      isAlternative: orPrevious === true || orPrevious === "true",
    };
  }

  #find(name: string): Offer | undefined {
    return this.#offers.get(name) ?? [...this.#offers.values()].find(({ tool }) => tool.name === name);
  }
}

export function inputSchemaOf(schema: z.ZodType): InputSchema {
  let inputSchema = inputSchemas.get(schema);
  if (!inputSchema) {
    const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
      io: "input",
      unrepresentable: "any",
      target: "draft-7",
    });
    inputSchema = rest as InputSchema;
    inputSchemas.set(schema, inputSchema);
  }
  return inputSchema;
}

function prefixed<T>(prefix: string, fields: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [`${prefix}${name}`, value]));
}

function parseInput(input: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(input.trim() || "{}");
  } catch (error) {
    throw new InputError(`the arguments are not valid JSON: ${messageOf(error)}`);
  }
  if (!isJsonObject(value)) throw new InputError("the arguments must be one JSON object");
  return value;
}

/** Many models write null for an option that they don't use. */
function withoutEmptyOptions(args: JsonObject, schema: z.ZodType): JsonObject {
  const { fields } = expectationOf(schema);
  const refusesNull = (name: string): boolean =>
    fields.get(name)?.every((field) => !z.safeParse(field, null).success) ?? false;
  return Object.fromEntries(Object.entries(args).filter(([name, value]) => value !== null || !refusesNull(name)));
}
