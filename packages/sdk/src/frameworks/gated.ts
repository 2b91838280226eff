import { InputError, isJsonObject, type JsonObject, jsonObjectSchema } from "@qualm/core";
import type { CallResult } from "@qualm/server/shapes";
import { asJson } from "../as-json.ts";
import { defineTool } from "../define-tool.ts";
import type { Protection } from "../definition.ts";
import type { Session } from "../session.ts";

/** What is known of each wrapped tool, by its name. A tool that is left out has unknown effects, and asks. */
export type Protections = Record<string, Protection<JsonObject>>;

/** The call did not run. The message is written for the model. */
export class NotRunError extends Error {
  override readonly name = "NotRunError";

  constructor({ status, error, reasons }: CallResult) {
    const lead =
      status === "waiting" ? "It waits for approval: make the same call again later." : "Don't work round this.";
    super(`The call was not run (${status}). ${error ?? reasons.join(" ")} ${lead}`);
  }
}

export type Gate = <Output>(
  name: string,
  input: unknown,
  run: () => Promise<Output>,
  signal?: AbortSignal,
) => Promise<Output>;

/** Runs a framework's tool if the gate lets it. What it returns or throws reaches the framework as it was. */
export function gateFor(session: Session, names: readonly string[], protections: Protections): Gate {
  const stray = Object.keys(protections).find((name) => !names.includes(name));
  if (stray) throw new InputError(`There is no tool named ${stray} to protect. The tools are ${names.join(", ")}.`);
  return async <Output>(name: string, input: unknown, run: () => Promise<Output>, signal?: AbortSignal) => {
    let running: Promise<Output> | undefined;
    const protection = Object.hasOwn(protections, name) ? protections[name] : {};
    const start = (): Promise<Output> => (running = run());
    const tool = defineTool({ ...protection, name, description: "", schema: jsonObjectSchema, run: start });
    const args = asJson(input);
    const result = await session.call(tool, isJsonObject(args) ? args : { input: args }, { signal });
    if (running) return running;
    throw new NotRunError(result);
  };
}

/** For frameworks whose tools are a list. `guard` makes one tool's copy, whose calls go through `gate`. */
export function guardEach<Tool extends { name: string }>(
  guard: (tool: Tool, gate: Gate) => Tool,
  session: Session,
  tools: readonly Tool[],
  protections: Protections,
): Tool[] {
  const names = tools.map(({ name }) => name);
  const gate = gateFor(session, names, protections);
  return tools.map((tool) => guard(tool, gate));
}
