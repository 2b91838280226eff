import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readRequest } from "./answer.ts";
import { hosts } from "./hosts/index.ts";

const callOf = (host, payload) => readRequest(host, JSON.stringify(payload))?.call;
const before = (tool_name, tool_input) => ({ hook_event_name: "PreToolUse", tool_name, tool_input });

test("a patch's headers give its files, and a move removes the old one", () => {
  const lines = [
    "*** Add File: new",
    "+*** Delete File: text",
    "*** Update File: a b\r",
    "*** Move to: c",
    "*** Delete File: d",
  ];
  expect(callOf("codex", before("apply_patch", { command: lines.join("\n") })).uses).toEqual([
    { use: "write", path: "new" },
    { use: "delete", path: "a b" },
    { use: "write", path: "c" },
    { use: "delete", path: "d" },
  ]);
  expect(() => callOf("codex", before("apply_patch", { command: "--- a\n+++ b" }))).toThrow(/names no file/);
});

test("a command given as words stays those words", () => {
  expect(callOf("codex", before("Bash", { command: ["echo", "a; b", "it's"] })).command).toBe("echo 'a; b' 'it'\\''s'");
});

test.each([
  ["claude-code", before("mcp__my_tracker__close_issue", { number: 7 })],
  [
    "gemini",
    {
      ...before("mcp_my_tracker_close_issue", { number: 7 }),
      hook_event_name: "BeforeTool",
      mcp_context: { server_name: "my_tracker", tool_name: "close_issue" },
    },
  ],
  [
    "cursor",
    { ...before("close_issue", '{"number":7}'), hook_event_name: "beforeMCPExecution", mcp_server_name: "my_tracker" },
  ],
])("%s names an MCP call as the others do", (host, payload) => {
  expect(callOf(host, payload)).toEqual({
    kind: "mcp",
    server: "my_tracker",
    tool: "close_issue",
    args: { number: 7 },
  });
});

test("an event without a call passes, but another host's call is refused", () => {
  expect(callOf("claude-code", { hook_event_name: "Stop" })).toBeUndefined();
  expect(() => callOf("gemini", before("Bash", { command: "ls" }))).toThrow(/BeforeTool/);
  const fromCursor = { ...before("Shell", { command: "ls" }), hook_event_name: "preToolUse", cursor_version: "2" };
  expect(readRequest("claude-code", JSON.stringify(fromCursor)).host.title).toBe("Cursor");
});

test("a shell call is either read as a command or refused, whatever its input", async () => {
  const input = fc.oneof(fc.jsonValue(), fc.record({ command: fc.jsonValue() }));
  await fc.assert(
    fc.property(input, (value) => {
      try {
        return typeof callOf("claude-code", before("Bash", value)).command === "string";
      } catch (error) {
        return error.name === "InputError";
      }
    }),
    { seed: 7 },
  );
});

test("the installed matchers cover each host's shell, file and MCP tools", () => {
  const covers = (host, event, name) => new RegExp(hosts.get(host).events[event].matcher).test(name);
  expect(
    ["Bash", "NotebookEdit", "mcp__a__b", "TodoWrite"].map((name) => covers("claude-code", "PreToolUse", name)),
  ).toEqual([true, true, true, false]);
  expect(["run_shell_command", "replace", "mcp_a_b"].every((name) => covers("gemini", "BeforeTool", name))).toBe(true);
});
