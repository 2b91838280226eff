import { InputError } from "@qualm/core";
import type { Command } from "commander";
import { withRuntime } from "../connect.ts";

interface McpOptions {
  url?: string;
  tokenEnv?: string;
  name?: string;
  agent?: string;
  workspace?: string;
  wait?: boolean;
}

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("stand in front of an MCP server, and take its tool calls through the gate")
    .usage("[options] -- COMMAND…")
    .argument("[command...]", "what starts the server")
    .option("--url <url>", "a streamable HTTP server, instead of a command")
    .option("--token-env <variable>", "the variable that holds a bearer token for --url")
    .option("--name <name>", "the server's name in the policy and the log (default: from the command or URL)")
    .option("--agent <name>", "the agent that the calls count as")
    .option("--workspace <folder>", "default: the current folder")
    .option("--wait", "hold a call until it is approved, instead of telling the client to make it again")
    .action(async (words: string[], { url, tokenEnv, name, agent, workspace = ".", wait }: McpOptions) => {
      if (words.length > 0 === (url !== undefined)) throw new InputError("Give either `-- COMMAND…` or --url.");
      if (url !== undefined && !(/^https?:/.test(url) && URL.canParse(url)))
        throw new InputError("--url takes an http or https URL.");
      if (tokenEnv !== undefined && url === undefined) throw new InputError("--token-env goes with --url.");
      if (name !== undefined && !/^[\w-]+$/.test(name)) throw new InputError("--name takes letters, digits, _ and -.");
      const upstream = url === undefined ? { command: words } : { url, tokenEnv };
      const { serveGateway } = await import("@qualm/gateway/mcp");
      await withRuntime((runtime) => serveGateway(runtime, { upstream, name, agent, folder: workspace, wait }));
    });
}
