import { Client, type Tool as ListedTool } from "@modelcontextprotocol/client";
import { type JsonObject, messageOf, type Tool } from "@qualm/core";
import type { Runtime } from "@qualm/runtime";
import { z } from "zod";
import manifest from "../../../../package.json" with { type: "json" };
import { errorCodes, failure } from "./peer.ts";
import { outcomeOf } from "./results.ts";
import { ServerFacts } from "./server-facts.ts";
import { type McpTarget, mcpTool } from "./tool.ts";
import { transportTo, type Upstream } from "./upstream.ts";

/** The step's own time-out is the one that counts. */
const longestTimeoutMs = 2 ** 31 - 1;

export interface AgentTools {
  tools: Tool[];
  close(): Promise<void>;
}

/** The servers' tools, for Qualm's own agents. A server that can't be reached is left out. */
export async function connectAgentTools(runtime: Runtime, servers: [name: string, Upstream][]): Promise<AgentTools> {
  const clients: Client[] = [];
  const connecting = servers.map(async ([name, upstream]) => {
    const client = new Client({ name: manifest.name, version: manifest.version });
    clients.push(client);
    return toolsOf(runtime, client, name, upstream).catch((error: unknown) => {
      runtime.warn(`The MCP server ${name} can't be reached, so its tools are missing: ${messageOf(error)}`);
      return [];
    });
  });
  return {
    tools: (await Promise.all(connecting)).flat(),
    close: async () => void (await Promise.allSettled(clients.map((client) => client.close()))),
  };
}

async function toolsOf(runtime: Runtime, client: Client, server: string, upstream: Upstream): Promise<Tool[]> {
  await client.connect(transportTo(upstream, runtime.settings.env));
  const call = async (name: string, args: JsonObject = {}, signal?: AbortSignal): Promise<JsonObject> =>
    (await client.callTool({ name, arguments: args }, { signal, timeout: longestTimeoutMs })) as JsonObject;
  const { tools } = await client.listTools();
  const facts = new ServerFacts(server, upstream, call);
  facts.learn({ serverInfo: client.getServerVersion(), tools } as JsonObject);

  return tools.map(({ name: tool, description = "", inputSchema }): Tool<JsonObject> => {
    type Notes = { target: McpTarget; args: JsonObject };
    return {
      ...mcpTool({ server, tool }),
      description,
      schema: schemaOf(inputSchema),
      async assess(given, context) {
        const notes = await facts.resolve(tool, given, context.policy);
        return { ...(await mcpTool(notes.target).assess(notes.args, context)), notes };
      },
      async capture(_, context) {
        const { target, args } = context.assessment.notes as Notes;
        return mcpTool(target).capture?.(args, context);
      },
      async run(_, context) {
        const reply = await call(tool, (context.assessment.notes as Notes).args, context.signal).then(
          (result) => ({ result }),
          (error: unknown) => failure(errorCodes.internal, messageOf(error)),
        );
        return outcomeOf(reply, context);
      },
    };
  });
}

/** The server checks the arguments too, so a schema that can't be converted only costs the planner its hints. */
function schemaOf(inputSchema: ListedTool["inputSchema"]): z.ZodType<JsonObject> {
  try {
    return z.fromJSONSchema(inputSchema as z.core.JSONSchema.JSONSchema) as z.ZodType<JsonObject>;
  } catch {
    return z.looseObject({}) as z.ZodType<JsonObject>;
  }
}
