import type { JsonObject } from "@qualm/core";
import type { HostReport } from "@qualm/runtime";
import { edit, matcherOf, mcpCall, namedCall, patch, read, remove, search, shell, write } from "../calls.ts";
import type { HookHost, HostCall } from "../host.ts";
import { optionalText, text } from "../payload.ts";

const fileReaders = {
  Read: read,
  Write: write,
  StrReplace: edit,
  Edit: edit,
  EditNotebook: edit,
  ApplyPatch: patch,
  Delete: remove,
  Grep: search,
};
// Shell and MCP calls have events of their own, which enforce `ask`.
const matcher = matcherOf(fileReaders);

function succeeded({ tool_output, output, result_json }: JsonObject): HostReport {
  return { ending: "succeeded", output: tool_output ?? output ?? result_json ?? null };
}

function failed(payload: JsonObject): HostReport {
  const ending = payload.failure_type === "permission_denied" ? "refused" : "failed";
  return { ending, output: null, error: optionalText(payload, "error_message", "failure_type") };
}

function callIn(payload: JsonObject): HostCall | undefined {
  const event = text(payload, "hook_event_name");
  if (event.endsWith("ShellExecution")) return shell(payload);
  const name = text(payload, "tool_name");
  if (!event.endsWith("MCPExecution") && !name.startsWith("MCP:")) {
    return namedCall({ ...fileReaders, Shell: shell }, payload);
  }
  return mcpCall(optionalText(payload, "mcp_server_name") ?? "unnamed", name.replace(/^MCP:/, ""), payload);
}

export const cursor: HookHost = {
  title: "Cursor",
  events: {
    preToolUse: { matcher, before: { enforcesAsk: false } },
    postToolUse: { matcher, after: succeeded },
    postToolUseFailure: { matcher, after: failed },
    beforeShellExecution: { before: { enforcesAsk: true } },
    afterShellExecution: { after: succeeded },
    beforeMCPExecution: { before: { enforcesAsk: true } },
    afterMCPExecution: { after: succeeded },
  },
  callIn,
  answer: (permission, reason) => ({ permission, user_message: reason, agent_message: reason }),
  settings: {
    folder: ".cursor",
    file: "hooks.json",
    preamble: { version: 1 },
    entry: (command, event, timeout) => ({
      command,
      matcher: event.matcher,
      timeout,
      failClosed: event.before && true,
    }),
    reminder: "In Auto-review mode, Cursor may run a call that a hook asks about. For that mode, install with --inbox.",
  },
};
