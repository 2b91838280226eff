import { once } from "node:events";
import { resolve } from "node:path";
import { InputError, type Tool } from "@qualm/core";
import {
  type CallOptions,
  EmbeddedHost,
  type Host,
  openRuntime,
  openSession,
  personIn,
  type Runtime,
} from "@qualm/runtime";
import { createApi, servicesFor } from "@qualm/server";
import { openHost } from "@qualm/worker";
import type { Backend } from "./backend.ts";
import type { DefinedTool } from "./definition.ts";
import { Http, QualmError } from "./http.ts";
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
  const stopped = once(stop.signal, "abort");
  const inHand = new Set<Promise<unknown>>();
  /** The log stays open until `work` is done. */
  const whileOpen = async <Result>(work: () => Result | Promise<Result>): Promise<Result> => {
    stop.signal.throwIfAborted();
    const working = Promise.resolve(work());
    inHand.add(working);
    return working.catch(asRefusal).finally(() => inHand.delete(working));
  };
  const httpOver = (own: Runtime, driver: Host): Http => {
    const api = createApi(servicesFor(own, driver, folder, stop.signal), { identify: async () => caller });
    return new Http((path, init) => whileOpen(() => api.request(path, init)));
  };
  const http = httpOver(runtime, host);
  const undoers = new Map<string, Map<string, Tool>>();
  const keepForUndo = (run: string, tool: DefinedTool): void => {
    if (!tool.definition.undo && !tool.definition.compensate) return;
    undoers.getOrInsert(run, new Map()).set(tool.name, asTool(tool));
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
      const session = await whileOpen(() => openSession(runtime, { kind: "sdk", agent, name, folder }));
      // Whoever hears of a question may never answer, or may be the one who closes.
      const asking: CallOptions = { wait, onAsk: (approval) => Promise.race([onAsk(approval), stopped]) };
      return {
        run: session.id,
        call: (tool, args, { signal } = {}) =>
          whileOpen(() => {
            if (typeof tool === "string") return session.call({ tool, args }, { ...asking, signal });
            const own = asTool(tool);
            keepForUndo(session.id, tool);
            return session.call({ tool: own.name, args }, { ...asking, tool: own, signal });
          }),
      };
    },
    async close() {
      stop.abort(new Error("Qualm was closed."));
      await host.close();
      await Promise.allSettled(inHand);
      await runtime.close();
    },
  };
}

/** Sessions don't pass through the API's handlers, and must refuse as those do. */
function asRefusal(error: unknown): never {
  throw error instanceof InputError ? new QualmError(400, error.message) : error;
}

function asTool(tool: DefinedTool): Tool {
  if ("assess" in tool) return tool as DefinedTool & Tool;
  throw new InputError(`The tool ${tool.name} was not made by defineTool.`);
}
