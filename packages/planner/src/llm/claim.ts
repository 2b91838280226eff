import { type Claim, InputError, type Json } from "@qualm/core";
import { shorten } from "./messages.ts";

export const claimFields = {
  reason: { type: "string", description: "Why this call is needed, in one sentence." },
  confidence: { type: "number", minimum: 0, maximum: 1, description: "How sure you are that it is right, 0 to 1." },
  expected: { type: "string", description: "The result that you expect, in one sentence." },
} as const;

const longestSentence = 500;

/** A model that states no confidence has voiced no doubt, so the gate treats it like a plan file. */
export function claimFrom(reason?: Json, confidence?: Json, expected?: Json): Claim | undefined {
  if ((reason ?? confidence ?? expected ?? null) === null) return undefined;
  return { reason: sentence(reason), confidence: share(confidence ?? 1), expected: sentence(expected) };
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
