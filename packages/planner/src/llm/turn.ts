import type { Action, Claim, Model, ToolSpec } from "@qualm/core";
import type { Env } from "../model-from.ts";

export interface TranscriptTurn {
  text?: string;
  calls: {
    id: string;
    action: Action;
    claim?: Claim;
    /** done, failed, denied, rejected or skipped. */
    status: string;
    /** Already redacted: the output, the error, or the gate's reasons with its alternative. */
    result: string;
  }[];
}

export interface TurnRequest {
  model: Model;
  env: Env;
  goal: string;
  role?: string;
  workspace: string;
  tools: readonly ToolSpec[];
  redLines: string[];
  scars: string[];
  transcript: TranscriptTurn[];
  /** How many turns came before those in `transcript`. */
  omittedTurns: number;
  left: { steps: number; tokens: number; milliseconds: number };
  signal: AbortSignal;
}

/** Either `calls` holds something or `end` is set, never both. */
export interface Turn {
  tokens: number;
  text?: string;
  calls: { action: Action; claim?: Claim }[];
  end?: { succeeded: boolean; summary: string };
}
