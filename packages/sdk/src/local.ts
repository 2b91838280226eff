import { resolve } from "node:path";
import { InputError, type Tool } from "@qualm/core";
import { EmbeddedHost, type Host, openRuntime, openSession, personIn, type Runtime } from "@qualm/runtime";
import { createApi, servicesFor } from "@qualm/server";
import { openHost } from "@qualm/worker";
import type { Backend } from "./backend.ts";
import type { DefinedTool } from "./definition.ts";
import { Http } from "./http.ts";
import type { LocalOptions } from "./qualm.ts";

const mostSessionsKept = 10_000;

/** Calls the API's handlers directly, with no socket, so that the two ways in can't come to differ. */
export async function openLocal(options: LocalOptions, warn: (message: string) => void): Promise<Backend> {
  const env = { ...process.env, ...options.env };
  const folder = resolve(options.workspace ?? ".");
  const runtime = await openRuntime({ env, warn, tools: options.tools?.map(asTool) });
  const host = await openHost(runtime).catch(async (error: unknown) => {
    await runtime.close();
    throw error;
  });
  const stop = new AbortController();
  // Whoever can open the log can do anything to it.
  const caller = { name: personIn(env), role: "admin" } as const;
  const httpOver = (own: Runtime, driver: Host): Http => {
    const api = createApi(servicesFor(own, driver, folder, stop.signal), { identify: async () => caller });
    return new Http(async (path, init) => api.request(path, init));
  };
  const http = httpOver(runtime, host);
  const undoers = new Map<string, Map<string, Tool>>();
  const keepForUndo = (run: string, tool: DefinedTool): void => {
    if (!tool.definition.undo && !tool.definition.compensate) return;
    undoers.set(run, (undoers.get(run) ?? new Map()).set(tool.name, asTool(tool)));
    const [oldest = run] = undoers.keys();
    if (undoers.size > mostSessionsKept) undoers.delete(oldest);
  };

  return {
    http,
    undoing(run) {
      const tools = undoers.get(run);
      if (!tools) return http;
      const own = { ...runtime, tools: new Map([...runtime.tools, ...tools]) };
      return httpOver(own, new EmbeddedHost(own));
    },
    async openSession({ agent, name, onAsk, wait }) {
      const session = await openSession(runtime, { kind: "sdk", agent, name, folder });
      return {
        run: session.id,
        call(tool, args, { signal } = {}) {
          if (typeof tool === "string") return session.call({ tool, args }, { signal, onAsk, wait });
          const own = asTool(tool);
          keepForUndo(session.id, tool);
          return session.call({ tool: own.name, args }, { tool: own, signal, onAsk, wait });
        },
      };
    },
    async close() {
      stop.abort();
      await host.close();
      await runtime.close();
    },
  };
}

function asTool(tool: DefinedTool): Tool {
  if ("assess" in tool) return tool as DefinedTool & Tool;
  throw new InputError(`The tool ${tool.name} was not made by defineTool.`);
}
