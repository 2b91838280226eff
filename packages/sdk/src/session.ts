import type { JsonObject } from "@qualm/core";
import type { Approval, CallResult } from "@qualm/server/shapes";
import type { DefinedTool } from "./definition.ts";

export interface SessionOptions {
  agent?: string;
  /** For the list of runs. */
  name?: string;
  /** Hears of each question, and may answer it with `approve` or `reject`. By default it is told to `warn`. */
  onAsk?(approval: Approval): unknown;
  /** Whether a call waits for a person's answer. If not, it is `waiting`, and goes on when it is made again. */
  wait?: boolean;
}

/** A run whose steps your own code chooses, one call at a time. `undo(session.run)` takes them back. */
export interface Session {
  readonly run: string;
  /** Takes a call through the gate: of your own tool, or by name, of one that Qualm has. Calls may overlap. */
  call(tool: DefinedTool | string, args: JsonObject, options?: { signal?: AbortSignal }): Promise<CallResult>;
}
