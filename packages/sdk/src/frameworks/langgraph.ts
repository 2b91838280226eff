import { InputError } from "@qualm/core";
import type { Session } from "../session.ts";
import { type Gate, guardEach, type Protections } from "./gated.ts";

/** Every way of calling a LangChain tool ends here, with its input parsed. */
type Call = (input: unknown, manager?: unknown, config?: { signal?: AbortSignal }) => Promise<unknown>;

/** `new ToolNode(guardLangGraphTools(session, tools))`. The tools that are given stay as they were. */
export function guardLangGraphTools<Tool extends { name: string }>(
  session: Session,
  tools: readonly Tool[],
  protections: Protections = {},
): Tool[] {
  return guardEach(guarded, session, tools, protections);
}

function guarded<Tool extends { name: string }>(tool: Tool, gate: Gate): Tool {
  const { _call: original } = tool as { _call?: Call };
  if (!original) throw new InputError(`${tool.name} is not a LangChain tool. Make it with tool().`);
  const _call: Call = (input, manager, config) =>
    gate(tool.name, input, () => original.call(tool, input, manager, config), config?.signal);
  return Object.assign(Object.create(Object.getPrototypeOf(tool)), tool, { _call });
}
