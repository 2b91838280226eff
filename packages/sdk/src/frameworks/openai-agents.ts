import { InputError } from "@qualm/core";
import type { Session } from "../session.ts";
import { type Gate, guardEach, NotRunError, type Protections } from "./gated.ts";

type Invoke = (context: unknown, input: string, details?: { signal?: AbortSignal }) => Promise<unknown>;

/** `new Agent({ tools: guardOpenAiTools(session, tools) })`, for function tools. */
export function guardOpenAiTools<Tool extends { name: string }>(
  session: Session,
  tools: readonly Tool[],
  protections: Protections = {},
): Tool[] {
  return guardEach(guarded, session, tools, protections);
}

function guarded<Tool extends { name: string }>(tool: Tool, gate: Gate): Tool {
  const { invoke: original } = tool as { invoke?: Invoke };
  if (!original) throw new InputError(`${tool.name} is not a function tool, so its calls can't be gated.`);
  const invoke: Invoke = async (context, input, details) => {
    try {
      const run = (): Promise<unknown> => original.call(tool, context, input, details);
      return await gate(tool.name, JSON.parse(input), run, details?.signal);
    } catch (error) {
      // An error would end the agent's run, where a result lets its model think again.
      if (error instanceof NotRunError || error instanceof SyntaxError) return error.message;
      throw error;
    }
  };
  return { ...tool, invoke };
}
