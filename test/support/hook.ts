import { execFileSync } from "node:child_process";

const claudeLike = (tools) => ({
  tools,
  payload: (phase, cwd, tool_name, tool_input, id) => ({
    session_id: "s1",
    cwd,
    hook_event_name: phase === "before" ? "PreToolUse" : "PostToolUse",
    tool_name,
    tool_input,
    tool_use_id: id,
    tool_response: phase === "after" ? { stdout: "" } : undefined,
  }),
  read: ({ hookSpecificOutput: output }) => [output?.permissionDecision, output?.permissionDecisionReason],
});

const shell = (name) => (command) => [name, { command }];
const write = (name) => (file_path, content) => [name, { file_path, content }];

const cursorPayload = (phase, cwd, tool_name, tool_input, tool_use_id) => ({
  conversation_id: "s1",
  workspace_roots: [cwd],
  hook_event_name: phase === "before" ? "preToolUse" : "postToolUse",
  tool_name,
  tool_input,
  tool_use_id,
});
const cursor = { host: "cursor", read: ({ permission, agent_message }) => [permission, agent_message] };

/** Each host's wire format. `stops` is what it is told of a call that needs a person. */
export const dialects = {
  "claude-code": { ...claudeLike({ shell: shell("Bash"), write: write("Write") }), host: "claude-code", stops: "ask" },
  codex: {
    ...claudeLike({
      shell: shell("Bash"),
      write: (path, text) => [
        "apply_patch",
        { command: `*** Begin Patch\n*** Update File: ${path}\n@@\n+${text}\n*** End Patch` },
      ],
    }),
    host: "codex",
    stops: "deny",
  },
  gemini: {
    host: "gemini",
    stops: "deny",
    tools: { shell: shell("run_shell_command"), write: write("write_file") },
    payload: (phase, cwd, tool_name, tool_input) => ({
      session_id: "s1",
      cwd,
      hook_event_name: phase === "before" ? "BeforeTool" : "AfterTool",
      tool_name,
      tool_input,
      tool_response: phase === "after" ? { llmContent: "" } : undefined,
    }),
    read: ({ decision, reason }) => [decision, reason],
  },
  cursor: { ...cursor, stops: "deny", tools: { shell: shell("Shell"), write: write("Write") }, payload: cursorPayload },
  "cursor's shell events": {
    ...cursor,
    stops: "ask",
    tools: { shell: shell("Shell"), write: write("Write") },
    payload: (phase, cwd, name, input, id) =>
      name === "Shell"
        ? {
            conversation_id: "s1",
            workspace_roots: [cwd],
            hook_event_name: `${phase}ShellExecution`,
            ...input,
            ...(phase === "before" ? { cwd } : { output: "" }),
          }
        : cursorPayload(phase, cwd, name, input, id),
  },
};

/** Plays a coding agent on a test machine. */
export class CodingAgent {
  constructor(machine, dialect = "claude-code") {
    this.machine = machine;
    this.dialect = dialects[dialect];
    this.tools = this.dialect.tools;
    this.calls = 0;
  }

  send(payload, ...args) {
    const input = typeof payload === "string" ? payload : JSON.stringify(payload);
    return this.machine.start(["hook", this.dialect.host, ...args], { input }).done;
  }

  payload(phase, [name, input], id) {
    return this.dialect.payload(phase, this.machine.workspace, name, input, id);
  }

  /** The hook's answer to a call, and `after` to report its end. */
  async before(call) {
    const id = `call-${++this.calls}`;
    const { code, stdout, stderr } = await this.send(this.payload("before", call, id));
    if (code !== 0) throw new Error(stderr);
    const answer = JSON.parse(stdout);
    const [decision, reason] = this.dialect.read(answer);
    return { answer, decision, reason, after: () => this.send(this.payload("after", call, id)) };
  }

  /** Runs a command in the workspace as a host would, if the hook has no objection. */
  async shell(command, { reports = true } = {}) {
    const { answer, after } = await this.before(this.tools.shell(command));
    if (Object.keys(answer).length > 0) throw new Error(JSON.stringify(answer));
    execFileSync("bash", ["-c", command], { cwd: this.machine.workspace });
    if (reports) await after();
  }

  async run() {
    return (await this.machine.json("runs")).json.run;
  }

  async undo(...args) {
    return this.machine.json("undo", await this.run(), ...args);
  }
}
