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
  /** Left out when memory is off, so that no lesson is asked for either. */
  memories?: { lessons: string[]; counterExamples: string[] };
  /** Sends back a call that tries a new tool or strategy without its self-check. */
  requireSelfCheck?: boolean;
  transcript: TranscriptTurn[];
  /** How many turns came before those in `transcript`. */
  omittedTurns: number;
  left: { steps: number; tokens: number; milliseconds: number };
  signal: AbortSignal;
}

export interface ProposedCall {
  action: Action;
  claim?: Claim;
  /** Other ways to do the same job. Only one of them all is run. */
  alternatives?: ProposedCall[];
}

/** Either `calls` holds something or `end` is set, never both. */
export interface Turn {
  tokens: number;
  text?: string;
  calls: ProposedCall[];
  end?: { succeeded: boolean; summary: string };
}
