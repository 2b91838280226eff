import { type CallReader, edit, matcherOf, namedCall, read, search, searchNames, shell, write } from "../calls.ts";
import type { HookHost } from "../host.ts";
import { optionalText } from "../payload.ts";

const readers: Record<string, CallReader> = {
  Bash: shell,
  Monitor: (input) => ({ ...shell(input), isDetached: true }),
  Read: read,
  Write: write,
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: edit,
  Grep: search,
  Glob: searchNames,
};
const matcher = matcherOf(readers, "mcp__.*");

export const claudeCode: HookHost = {
  title: "Claude Code",
  events: {
    PreToolUse: { matcher, before: { enforcesAsk: true } },
    PostToolUse: { matcher, after: ({ tool_response: output = null }) => ({ ending: "succeeded", output }) },
    PostToolUseFailure: {
      matcher,
      after: (payload) => ({ ending: "failed", output: null, error: optionalText(payload, "error") }),
    },
  },
  callIn: (payload) => namedCall(readers, payload),
  answer: (permissionDecision, permissionDecisionReason) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason },
  }),
  settings: {
    folder: ".claude",
    file: "settings.json",
    folderVariable: "CLAUDE_CONFIG_DIR",
    entry: (command, event, timeout) => ({ matcher: event.matcher, hooks: [{ type: "command", command, timeout }] }),
  },
};
