import { strictEqual } from "node:assert";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { program } from "../scratch-machine.ts";
import type { OpenWay } from "./way.ts";

const server = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

/** The gateway in front of the reference filesystem server, whose own time is included. */
export const openMcp: OpenWay = async (machine) => {
  const client = new Client({ name: "bench", version: "1" }, { capabilities: { elicitation: {} } });
  let questions = 0;
  client.setRequestHandler("elicitation/create", async () => {
    questions++;
    return { action: "accept", content: { approve: true } };
  });
  const args = [program, "mcp", "--", process.execPath, server, machine.cwd];
  const transport = new StdioClientTransport({ ...machine, command: process.execPath, args, stderr: "ignore" });
  await client.connect(transport);

  const call = async (name: string, path: string, content?: string, expectedQuestions = 0): Promise<string> => {
    questions = 0;
    const result = await client.callTool({ name, arguments: { path: join(machine.cwd, path), content } });
    const [first] = result.content;
    if (result.isError || first?.type !== "text") throw new Error(JSON.stringify(result));
    strictEqual(questions, expectedQuestions);
    return first.text;
  };
  return {
    write: (path, content) => call("write_file", path, content),
    read: (path) => call("read_text_file", path),
    writeWhenApproved: (path, content) => call("write_file", path, content, 1),
    pid: transport.pid ?? undefined,
    close: () => client.close(),
  };
};
