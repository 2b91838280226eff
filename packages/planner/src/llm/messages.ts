import type { LanguageModelV4Message } from "@ai-sdk/provider";
import { clip, type JsonObject, mapStrings } from "@qualm/core";

export interface AnsweredCall {
  id: string;
  name: string;
  input: JsonObject;
  isError: boolean;
  result: string;
}

const longestText = 2000;
const longestInput = 8000;
const longestToolName = 64;

/** A name or id within both providers' rules. */
export function wireName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, longestToolName) || "_";
}

/** Clipping can split a surrogate pair, and providers refuse half of one. */
export function shorten(text: string, mostCharacters: number): string {
  return clip(text, mostCharacters).toWellFormed();
}

export function userMessage(text: string): LanguageModelV4Message {
  return { role: "user", content: [{ type: "text", text }] };
}

/** What the model said and called, and then what came of each call. */
export function exchange(text: string | undefined, calls: readonly AnsweredCall[]): LanguageModelV4Message[] {
  const said = text?.trim() ? [{ type: "text" as const, text: shorten(text, longestText) }] : [];
  if (calls.length === 0) return said.length > 0 ? [{ role: "assistant", content: said }] : [];
  const named = ({ id, name }: AnsweredCall) => ({ toolCallId: wireName(id), toolName: wireName(name) });
  return [
    {
      role: "assistant",
      content: [
        ...said,
        ...calls.map((call) => ({ type: "tool-call" as const, ...named(call), input: shortenInput(call.input) })),
      ],
    },
    {
      role: "tool",
      content: calls.map((call) => ({
        type: "tool-result",
        ...named(call),
        output: { type: call.isError ? "error-text" : "text", value: call.result },
      })),
    },
  ];
}

function shortenInput(input: JsonObject): unknown {
  const shortened = mapStrings(input, (text) => shorten(text, longestText));
  const json = JSON.stringify(shortened);
  return json.length <= longestInput ? shortened : { clipped: shorten(json, longestInput) };
}
