import type { IncomingHttpHeaders } from "node:http";
import type { Claim, JsonObject, Model } from "@qualm/core";

export interface ScriptedCall extends Partial<Claim> {
  /** Sent as it is, so `fs.write` and `fs_write` both work. */
  tool: string;
  args?: JsonObject;
  /** Sent in place of the arguments. It needn't be JSON. */
  raw?: string;
}

export interface Completion {
  text?: string;
  calls?: ScriptedCall[];
  /** The usage to report. `null` reports none. */
  tokens?: { input: number; output: number } | null;
  /** Reports that the output limit was reached. */
  cutOff?: boolean;
}

export interface Failure {
  status: number;
  headers?: Record<string, string>;
  message?: string;
}

/** A string is an answer in plain text, which ends a task. */
export type Reply = string | Completion | Failure;

/** A request, the same whichever wire format carried it. */
export interface ScriptedRequest {
  provider: Model["provider"];
  /** How many requests came before it. */
  index: number;
  system: string;
  /** The user's messages. The first is the goal. */
  user: string[];
  /** The results of earlier calls, oldest first. */
  results: string[];
  tools: string[];
  headers: IncomingHttpHeaders;
  body: JsonObject;
}

/** The replies in order, or a function that makes each one. */
export type Script = readonly Reply[] | ((request: ScriptedRequest) => Reply | Promise<Reply>);
