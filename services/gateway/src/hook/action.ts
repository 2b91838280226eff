import { isAbsolute, resolve } from "node:path";
import type { Action, Policy, Tool } from "@qualm/core";
import { hostedFileTool, hostedShellTool } from "@qualm/tools";
import { withResolvedPaths } from "../mcp/filesystem.ts";
import { mcpTool, settingsOf } from "../mcp/tool.ts";
import type { HostCall } from "./host.ts";

export interface Whereabouts {
  /** The folder that the host is in. */
  cwd: string;
  workspace: string;
  policy: Policy;
}

/** A host's call as an action of Qualm's, so that the same rules and the same trust hold for it. */
export function actionOf(call: HostCall, { cwd, workspace, policy }: Whereabouts): { action: Action; tool: Tool } {
  if (call.kind === "shell") {
    const folder = resolve(cwd, call.cwd ?? ".");
    const args = { command: call.command, cwd: folder === workspace ? undefined : folder };
    return { action: { tool: hostedShellTool.name, args }, tool: hostedShellTool };
  }
  if (call.kind === "files") {
    // The hosts resolve `..` before links, as `resolve` does.
    const uses = call.uses.map((use) => ({ ...use, path: resolve(cwd, use.path) }));
    const { path } = call.args;
    const args = typeof path === "string" && !isAbsolute(path) ? { ...call.args, path: resolve(cwd, path) } : call.args;
    return { action: { tool: call.tool, args }, tool: hostedFileTool(call.tool, uses) };
  }
  const { server } = call;
  const isFilesystem = settingsOf(policy, server)?.filesystem ?? server === "filesystem";
  const tool = mcpTool({ server, tool: call.tool, roots: isFilesystem ? [] : undefined });
  return {
    action: { tool: tool.name, args: isFilesystem ? withResolvedPaths(call.tool, call.args) : call.args },
    tool,
  };
}
