import { strictEqual } from "node:assert";
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { qualm } from "./command.ts";
import type { OpenWay } from "./way.ts";

/** Plays Claude Code: a hook's process before each call, the call itself, and another after it. */
export const openHook: OpenWay = async (machine) => {
  const { cwd } = machine;
  let calls = 0;
  const hooked = async <Output>(tool: string, input: object, act: () => Output, decision?: "ask"): Promise<Output> => {
    const call = { cwd, session_id: "bench", tool_name: tool, tool_input: input, tool_use_id: `${calls++}` };
    const tell = (event: object): string =>
      qualm(machine, ["hook", "claude-code"], JSON.stringify({ ...call, ...event }));
    const answer = tell({ hook_event_name: "PreToolUse" });
    strictEqual(JSON.parse(answer).hookSpecificOutput?.permissionDecision, decision, answer);
    const output = act();
    tell({ hook_event_name: "PostToolUse", tool_response: { output } });
    return output;
  };
  const write = (path: string, content: string, decision?: "ask"): Promise<void> =>
    hooked("Write", { file_path: join(cwd, path), content }, () => writeFileSync(join(cwd, path), content), decision);
  return {
    shell: (command) => hooked("Bash", { command }, () => execSync(command, { ...machine, encoding: "utf8" })),
    write,
    read: (path) => hooked("Read", { file_path: join(cwd, path) }, () => readFileSync(join(cwd, path), "utf8")),
    writeWhenApproved: (path, content) => write(path, content, "ask"),
  };
};
