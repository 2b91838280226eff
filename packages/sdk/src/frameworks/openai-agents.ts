import { InputError } from "@qualm/core";
import type { Session } from "../session.ts";
import { gateFor, NotRunError, type Protections } from "./gated.ts";

type Invoke = (context: unknown, input: string, details?: { signal?: AbortSignal }) => Promise<unknown>;

/** `new Agent({ tools: guardOpenAiTools(session, tools) })`, for function tools. */
export function guardOpenAiTools<Tool extends { name: string }>(
  session: Session,
  tools: readonly Tool[],
  protections: Protections = {},
): Tool[] {
  const gate = gateFor(
    session,
    tools.map(({ name }) => name),
    protections,
  );
  return tools.map((tool) => {
    const { invoke: original } = tool as { invoke?: Invoke };
    if (!original) throw new InputError(`${tool.name} is not a function tool, so its calls can't be gated.`);
    const invoke: Invoke = async (context, input, details) => {
      try {
        return await gate(
          tool.name,
          JSON.parse(input),
          () => original.call(tool, context, input, details),
          details?.signal,
        );
      } catch (error) {
        // An error would end the agent's run, where a result lets its model think again.
        if (error instanceof NotRunError || error instanceof SyntaxError) return error.message;
        throw error;
      }
    };
    return { ...tool, invoke };
  });
}
