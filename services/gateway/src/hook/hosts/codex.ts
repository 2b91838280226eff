import { matcherOf, namedCall, patch, shell } from "../calls.ts";
import type { HookHost } from "../host.ts";
import { claudeCode } from "./claude-code.ts";

const readers = { Bash: shell, apply_patch: patch };
const matcher = matcherOf(readers, "mcp__.*");

export const codex: HookHost = {
  title: "Codex",
  events: {
    // Codex takes `ask` for a faulty answer, and runs the call.
    PreToolUse: { matcher, before: { enforcesAsk: false } },
    PostToolUse: { ...claudeCode.events.PostToolUse, matcher },
  },
  callIn: (payload) => namedCall(readers, payload),
  answer: claudeCode.answer,
  settings: {
    folder: ".codex",
    file: "hooks.json",
    folderVariable: "CODEX_HOME",
    entry: claudeCode.settings.entry,
    reminder: "Codex skips a new hook until you have trusted it under /hooks.",
  },
};
