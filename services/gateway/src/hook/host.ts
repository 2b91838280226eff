import type { JsonObject } from "@qualm/core";
import type { HostReport } from "@qualm/runtime";
import type { FileUse } from "@qualm/tools";

/** A host's tool call, in Qualm's terms. Paths may be relative to the payload's folder. */
export type HostCall =
  | { kind: "shell"; command: string; cwd?: string; isDetached?: boolean }
  | { kind: "files"; tool: string; args: JsonObject; uses: FileUse[] }
  | { kind: "mcp"; server: string; tool: string; args: JsonObject };

/** One of the host's events that Qualm hooks into. */
export interface HostEvent {
  /** The tools for which it is installed, as a regular expression. */
  matcher?: string;
  /** For an event before a call: whether the host puts an `ask` to its user. */
  before?: { enforcesAsk: boolean };
  /** For an event after a call: how the call ended. */
  after?(payload: JsonObject): Omit<HostReport, "call">;
}

/** All that differs between coding agents. */
export interface HookHost {
  title: string;
  events: Record<string, HostEvent>;
  /** Undefined for a tool that touches neither the shell, nor files, nor an MCP server. */
  callIn(payload: JsonObject): HostCall | undefined;
  answer(decision: "ask" | "deny", reason: string): JsonObject;
  settings: {
    /** Below the project's folder, or the user's. */
    folder: string;
    file: string;
    /** The variable that moves the user's folder. */
    folderVariable?: string;
    /** What a settings file needs besides `hooks`. */
    preamble?: JsonObject;
    entry(command: string, event: HostEvent, timeoutSeconds: number): JsonObject;
    /** What the user still has to do. */
    reminder?: string;
  };
}
