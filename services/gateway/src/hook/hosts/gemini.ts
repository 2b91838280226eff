import { isJsonObject, type JsonObject } from "@qualm/core";
import type { HostReport } from "@qualm/runtime";
import { edit, matcherOf, mcpCall, namedCall, read, search, searchNames, shell, write } from "../calls.ts";
import type { HookHost } from "../host.ts";
import { optionalText, text } from "../payload.ts";

const readers = {
  run_shell_command: shell,
  read_file: read,
  write_file: write,
  replace: edit,
  list_directory: searchNames,
  glob: searchNames,
  grep_search: search,
  search_file_content: search,
};
const matcher = matcherOf(readers, "mcp_.*");

function after({ tool_response: response = null }: JsonObject): HostReport {
  const { llmContent: output = response, error } = isJsonObject(response) ? response : ({} as JsonObject);
  if (!error) return { ending: "succeeded", output };
  return { ending: "failed", output, error: isJsonObject(error) ? optionalText(error, "message") : `${error}` };
}

export const gemini: HookHost = {
  title: "Gemini CLI",
  events: {
    // Its reference knows only `allow` and `deny`.
    BeforeTool: { matcher, before: { enforcesAsk: false } },
    AfterTool: { matcher, after },
  },
  callIn(payload) {
    const context = payload.mcp_context;
    if (!isJsonObject(context)) return namedCall(readers, payload);
    return mcpCall(
      text(context, "server_name"),
      optionalText(context, "tool_name") ?? text(payload, "tool_name"),
      payload,
    );
  },
  answer: (decision, reason) => ({ decision, reason }),
  settings: {
    folder: ".gemini",
    file: "settings.json",
    entry: (command, event, seconds) => ({
      matcher: event.matcher,
      hooks: [{ name: "qualm", type: "command", command, timeout: seconds * 1000 }],
    }),
  },
};
