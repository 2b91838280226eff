import { type Claim, InputError, type Json, type JsonObject } from "@qualm/core";
import { shorten } from "./messages.ts";

export const claimFields = {
  reason: { type: "string", description: "Why this call is needed, in one sentence." },
  confidence: { type: "number", minimum: 0, maximum: 1, description: "How sure you are that it is right, 0 to 1." },
  expected: { type: "string", description: "The result that you expect, in one sentence." },
  rules_at_risk: {
    type: "array",
    items: { type: "string" },
    description: "The red lines that this call might cross, or none. Think again before a new tool or a new strategy.",
  },
} as const;

export const alternativeField = {
  or_previous: {
    type: "boolean",
    description: "True if this call is another way to do the previous call's job. Only the best of them is run.",
  },
} as const;

const longestSentence = 500;
const mostRules = 10;

/** A model that states no confidence has voiced no doubt, so the gate treats it like a plan file. */
export function claimFrom(reason?: Json, confidence?: Json, expected?: Json, rules?: Json): Claim | undefined {
  if ((reason ?? confidence ?? expected ?? rules ?? null) === null) return undefined;
  const claim = { reason: sentence(reason), confidence: share(confidence ?? 1), expected: sentence(expected) };
  if (rules === undefined || rules === null) return claim;
  return { ...claim, rulesAtRisk: [rules].flat().slice(0, mostRules).map(sentence).filter(Boolean) };
}

/** A claim as a model writes it. */
export function claimInput({ rulesAtRisk, ...rest }: Partial<Claim>): JsonObject {
  return { ...rest, ...(rulesAtRisk && { rules_at_risk: rulesAtRisk }) };
}

function sentence(value: Json | undefined): string {
  const given = value ?? "";
  return shorten(typeof given === "string" ? given : JSON.stringify(given), longestSentence);
}

// 8 could be out of ten or out of a hundred, and "low" must not pass for certainty, so neither is guessed at.
function share(value: Json): number {
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  if (typeof number === "number" && number >= 0 && number <= 1) return number;
  throw new InputError("confidence must be a number from 0 to 1");
}
