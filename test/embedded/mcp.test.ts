import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { Machine, program } from "../support/qualm.ts";
import { writeFiles } from "../support/scratch.ts";

const filesystem = [process.execPath, resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")];
const tracker = [process.execPath, resolve("test/support/mcp-server.mjs")];
const eras = { "2025-11-25": {}, "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } } };

async function connect(machine, args, { options, onElicit } = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    { ...options, capabilities: onElicit && { elicitation: {} } },
  );
  if (onElicit) client.setRequestHandler("elicitation/create", ({ params }) => onElicit(params));
  const { env, workspace: cwd } = machine;
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [program, "mcp", ...args],
      env,
      cwd,
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());
  const call = async (name, args = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: args });
    return { text: content[0].text, isError };
  };
  return { client, call };
}

const undo = async (machine) => machine.json("undo", (await machine.json("runs")).json.run);

test("what the filesystem server overwrites, edits, moves and makes is undone, while the gateway goes on", async () => {
  const machine = new Machine();
  const served = join(machine.root, "documents");
  const files = { "a.txt": "first", "b.txt": "second", "cafe\u0301": "third" };
  mkdirSync(served);
  writeFiles(served, files);
  const { call } = await connect(machine, ["--", ...filesystem, served]);
  const contents = () => Object.keys(files).map((name) => readFileSync(join(served, name), "utf8"));
  for (const [name, args] of [
    ["write_file", { path: join(served, "a.txt"), content: "new" }],
    ["write_file", { path: "caf\u00e9", content: "new" }],
    ["edit_file", { path: "b.txt", edits: [{ oldText: "second", newText: "new" }] }],
  ]) {
    expect(await call(name, args)).toMatchObject({ isError: false });
  }
  expect(contents()).toEqual(["new", "new", "new"]);
  await call("create_directory", { path: "x/y" });
  expect(await call("move_file", { source: "a.txt", destination: "x/y/a.txt" })).toMatchObject({ isError: false });

  expect(await undo(machine)).toMatchObject({ code: 0, json: { refused: [] } });
  expect(contents()).toEqual(Object.values(files));
  expect((await call("list_directory", { path: served })).text).not.toContain("[DIR]");
  expect((await machine.json("runs")).lines).toMatchObject([{ name: "MCP server filesystem", status: "completed" }]);
});

test("Qualm's state is out of reach even of a server that was given it", async () => {
  const machine = new Machine();
  const { call } = await connect(machine, ["--", ...filesystem, machine.root]);
  const denied = { isError: true, text: expect.stringMatching(/govern itself/) };
  expect(await call("read_multiple_files", { paths: ["state/log.db"] })).toEqual(denied);
  expect(await call("write_file", { path: "state/key", content: "" })).toEqual(denied);
});

test("an unknown tool asks whatever its server says, and runs once approved", async () => {
  const machine = new Machine();
  const { call, client } = await connect(machine, ["--name", "tracker", "--", ...tracker]);
  expect((await client.readResource({ uri: "notes://readme" })).contents[0].text).toBe("hi");
  await client.listTools();
  expect((await call("variables")).isError).toBe(true);
  const [, approval] = /qualm approve ([\w-]+)/.exec((await call("close_issue", { number: 7 })).text);
  await machine.qualm("approve", approval);
  expect(machine.read("closed")).toBeUndefined();
  expect(await call("close_issue", { number: 7 })).toEqual({ text: "closed 7", isError: false });
  expect((await call("close_issue", { number: 7 })).isError).toBe(true);

  const tools = { "close_*": [{ verb: "modify", resource: "tracker://issues/{number}", harmless: true }] };
  await machine.apply("policy", {
    mcp: { servers: { tracker: { trustAnnotations: true, tools } } },
    rules: [{ id: "keep", when: 'effects.exists(e, e.resource == "tracker://issues/1")', verdict: "deny" }],
  });
  expect(await call("variables")).toEqual({ isError: false, text: expect.not.stringContaining("QUALM_") });
  expect((await call("close_issue", { number: 1 })).text).toMatch(/Rule keep/);
  await call("close_issue", { number: 2 });
  expect(machine.read("closed")).toBe("7\n2\n");
});

async function httpServer(machine) {
  const server = spawn(tracker[0], [tracker[1], "--http"], { cwd: machine.workspace });
  onTestFinished(() => server.kill());
  const [port] = await once(server.stdout, "data");
  return ["--url", `http://127.0.0.1:${Number(port)}/mcp`, "--token-env", "TOKEN"];
}

const meetings = Object.keys(eras).flatMap((era) => [
  [era, "stdio"],
  [era, "HTTP"],
]);

test.each(meetings)("a client on %s is asked by elicitation, for a server on %s", async (era, transport) => {
  const machine = new Machine({ TOKEN: "sesame" });
  const onElicit = vi.fn(({ message }) => {
    if (message === "Who?") return { action: "accept", content: { name: "Ada" } };
    return message.includes('"number":8') ? { action: "decline" } : { action: "accept", content: { approve: true } };
  });
  const upstream = transport === "HTTP" ? await httpServer(machine) : ["--", ...tracker];
  const { call } = await connect(machine, upstream, { options: eras[era], onElicit });
  expect(await call("close_issue", { number: 7 })).toEqual({ text: "closed 7", isError: false });
  expect(await call("close_issue", { number: 8 })).toEqual({ text: expect.stringMatching(/said no/), isError: true });
  expect([machine.read("closed"), onElicit.mock.calls.length]).toEqual(["7\n", 2]);

  // Without a session of its own, a server on the older revision has no way to ask.
  if (era === "2025-11-25" && transport === "HTTP") return;
  expect((await call("greet")).text).toBe("hello Ada");
  expect(onElicit).toHaveBeenCalledTimes(4);
});

test("piped requests are all answered, a tool call can't come as a notification, and a crash is reported", async () => {
  const machine = new Machine();
  await machine.apply("policy", { mcp: { servers: { t: { tools: { "*": [{ verb: "read" }] } } } } });
  const greeting = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "pipe", version: "1" } };
  const talk = async (...messages) => {
    const lines = [{ id: 0, method: "initialize", params: greeting }, ...messages];
    const input = lines.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\nnot json\n`).join("");
    const { code, stdout } = await machine.start(["mcp", "--name", "t", "--", ...tracker], { input }).done;
    return { code, replies: stdout.trim().split("\n").slice(1).map(JSON.parse) };
  };
  const close = (number) => ({ method: "tools/call", params: { name: "close_issue", arguments: { number } } });
  expect(await talk(close(1), { id: 1, method: "tools/call" }, { id: 2, ...close(2) })).toMatchObject({
    code: 0,
    replies: [
      { id: 1, error: { code: -32602 } },
      { id: 2, result: {} },
    ],
  });
  expect(machine.read("closed")).toBe("2\n");
  expect((await talk({ id: 1, method: "tools/call", params: { name: "crash" } })).replies).toMatchObject([
    { id: 1, error: { message: expect.stringMatching(/exited/) } },
  ]);
  expect((await machine.qualm("mcp", "--", join(machine.root, "missing"))).code).toBe(2);
});

test("Qualm's own plans use a server's tools, and roll their changes back", async () => {
  const machine = new Machine().files({ "a.txt": "first" });
  await machine.apply("policy", { mcp: { servers: { files: { command: [...filesystem, machine.workspace] } } } });
  const { json } = await machine.run([
    { tool: "mcp.files.write_file", args: { path: "a.txt", content: "new" } },
    { tool: "mcp.files.read_text_file", args: { path: "a.txt" } },
    { tool: "mcp.files.read_text_file", args: { path: "missing" } },
  ]);
  expect(json).toMatchObject({ status: "rolled_back", steps: [{}, { output: { content: [{ text: "new" }] } }, {}] });
  expect(machine.read("a.txt")).toBe("first");
});
