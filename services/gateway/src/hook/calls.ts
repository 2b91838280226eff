import { InputError, type JsonObject } from "@qualm/core";
import type { FileUse } from "@qualm/tools";
import type { HostCall } from "./host.ts";
import { optionalText, text, toolInput } from "./payload.ts";

// The hosts' tools differ in name, but hardly in their arguments.

export type CallReader = (input: JsonObject) => HostCall;

const pathFields = ["file_path", "path", "notebook_path", "absolute_path", "target_file", "target_notebook"] as const;

export function shellQuoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export const shell: CallReader = (input) => ({
  kind: "shell",
  command: Array.isArray(input.command) ? input.command.map(String).map(shellQuoted).join(" ") : text(input, "command"),
  cwd: optionalText(input, "working_directory", "workdir", "dir_path", "directory", "cwd"),
  isDetached: input.run_in_background === true || input.is_background === true,
});

function onOnePath(tool: string, use: FileUse["use"]): CallReader {
  return (input) => {
    const path = text(input, ...pathFields);
    const rest = Object.entries(input).filter(([name]) => !pathFields.some((field) => field === name));
    const content = optionalText(input, "content", "contents");
    return { kind: "files", tool, args: { path, ...Object.fromEntries(rest) }, uses: [{ use, path, content }] };
  };
}

export const read = onOnePath("fs.read", "read");
export const write = onOnePath("fs.write", "write");
export const edit = onOnePath("fs.edit", "write");
export const remove = onOnePath("fs.delete", "delete");

function searching(use: FileUse["use"]): CallReader {
  return (input) => {
    const path = optionalText(input, "dir_path", "target_directory", ...pathFields) ?? ".";
    return { kind: "files", tool: "fs.search", args: { ...input, path }, uses: [{ use, path }] };
  };
}

export const searchNames = searching("read");
export const search = searching("search");

/** A patch in Codex's format names each file in a header. */
export const patch: CallReader = (input) => {
  const body = text(input, "command", "patch", "input");
  const uses: FileUse[] = [];
  for (const line of body.split("\n")) {
    const [, header, path] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s.exec(line.trim()) ?? [];
    if (path === undefined) continue;
    const moved = uses.at(-1);
    if (header === "Move to" && moved) moved.use = "delete";
    uses.push({ use: header === "Delete File" ? "delete" : "write", path });
  }
  if (uses.length === 0) throw new InputError("The patch names no file.");
  return { kind: "files", tool: "fs.patch", args: { patch: body }, uses };
};

export function mcpCall(server: string, tool: string, payload: JsonObject): HostCall {
  return {
    kind: "mcp",
    server: server.replace(/[^\w-]/g, "-"),
    tool,
    args: payload.tool_input ? toolInput(payload) : {},
  };
}

/** Reads a call by its tool's name, which for an MCP tool is `mcp__SERVER__TOOL`. */
export function namedCall(readers: Record<string, CallReader>, payload: JsonObject): HostCall | undefined {
  const name = text(payload, "tool_name");
  if (Object.hasOwn(readers, name)) return readers[name]?.(toolInput(payload));
  const [, server, tool] = /^mcp__(.+?)__(.+)$/s.exec(name) ?? /^mcp_+([^_]+)_(.+)$/s.exec(name) ?? [];
  return server && tool ? mcpCall(server, tool, payload) : undefined;
}

export function matcherOf(readers: Record<string, CallReader>, ...more: string[]): string {
  return `^(${[...Object.keys(readers), ...more].join("|")})$`;
}
