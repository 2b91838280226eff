import type { Session } from "../session.ts";
import { gateFor, type Protections } from "./gated.ts";

type Execute = (input: unknown, options: { abortSignal?: AbortSignal }) => unknown;

/** `generateText({ tools: guardAiSdkTools(session, tools) })`. A tool without `execute` is left as it is. */
export function guardAiSdkTools<Tools extends Record<string, object>>(
  session: Session,
  tools: Tools,
  protections: Protections = {},
): Tools {
  const gate = gateFor(session, Object.keys(tools), protections);
  const guarded = Object.entries(tools).map(([name, tool]) => {
    const { execute: original } = tool as { execute?: Execute };
    if (!original) return [name, tool];
    const execute: Execute = (input, options) =>
      gate(name, input, async () => lastOf(await original.call(tool, input, options)), options.abortSignal);
    return [name, { ...tool, execute }];
  });
  return Object.fromEntries(guarded);
}

/** A tool that streams its progress has not finished until its last value. */
async function lastOf(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}
