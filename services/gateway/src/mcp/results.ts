import { clip, isJsonObject, type JsonObject, type Outcome, type RunContext } from "@qualm/core";
import { settleHosted } from "@qualm/tools";
import type { Reply } from "./peer.ts";

const longestError = 500;

export function textIn({ content }: JsonObject): string {
  const parts = Array.isArray(content) ? content.filter(isJsonObject) : [];
  return parts.flatMap(({ text }) => (typeof text === "string" ? text : [])).join("\n");
}

/** A step's outcome from a server's reply. Only a result shows that the server has finished, and a task doesn't. */
export async function outcomeOf({ result, error }: Reply, context: RunContext): Promise<Outcome> {
  if (!result) return { ok: false, output: null, error: clip(`${error.message}`, longestError) };
  const capture = result.task ? undefined : await settleHosted(context.capture, context);
  if (!result.isError) return { ok: true, output: result, capture };
  return { ok: false, output: result, capture, error: clip(textIn(result), longestError) || "The tool failed." };
}
