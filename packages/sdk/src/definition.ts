import type { Cost, Tag, Verb } from "@qualm/core";
import type { ZodType } from "zod";

type Eventually<Value> = Value | Promise<Value>;

/** One thing that a call does, to a file or to anything else that has a URI. */
export type DeclaredEffect =
  /** Qualm prices, captures and restores a file or folder by itself. The path is absolute, or from the workspace. */
  | { verb: "read" | "create" | "modify" | "delete"; file: string }
  | {
      verb: Verb;
      /** A URI of your choosing, such as `crm://contacts/42`. Rules, scars and trust go by it. */
      resource: string;
      /** The cost if it is never taken back, from 0 to 1. Left out, it follows from the verb. */
      harm?: Cost;
      /** For the approver, a clause that follows "It": "refunds $40 to Ada". */
      note?: string;
      tags?: Tag[];
      /** There is nothing to lose. */
      harmless?: boolean;
    };

export interface ToolContext {
  workspace: string;
  /** The same for every attempt at a step, and different for every step. Pass it to services that take one. */
  idempotencyKey: string;
  signal: AbortSignal;
}

/** What Qualm needs to know of a tool, besides how to run it. Arguments and captures are logged, so they are JSON. */
export interface Protection<Args, Output = unknown, Saved = unknown> {
  /** `"read"` is for a tool that changes nothing. Left out, the effects are unknown, and a person is asked. */
  effects?: "read" | DeclaredEffect[] | ((args: Args) => Eventually<DeclaredEffect[]>);
  /** Reads the state that the call changes. It is read again to notice later changes, and to verify an undo. */
  capture?(args: Args, context: ToolContext): Eventually<Saved>;
  /** Puts back what `capture` read. */
  undo?(saved: Saved, args: Args, context: ToolContext): unknown;
  /** For what can't be put back, only made good: closing the ticket, voiding the invoice. It may be called twice. */
  compensate?(output: Output, args: Args, context: ToolContext): unknown;
  /** Running it again with the same `idempotencyKey` does no more, so after a crash it is retried unasked. */
  idempotent?: boolean;
}

export interface ToolDefinition<Args, Output = unknown, Saved = unknown> extends Protection<Args, Output, Saved> {
  name: string;
  /** For a model. */
  description: string;
  schema: ZodType<Args>;
  run(args: Args, context: ToolContext): Eventually<Output>;
}

export interface DefinedTool {
  readonly name: string;
  readonly definition: ToolDefinition<unknown>;
}

/** Thrown by a tool that is certain to have changed nothing. After any other error, some of its effects may stand. */
export class UntouchedError extends Error {
  override readonly name = "UntouchedError";
}

/** Goes by the name, as a plugin may have imported another copy of Qualm than the one that runs it. */
export function isUntouched(error: unknown): boolean {
  return error instanceof Error && error.name === "UntouchedError";
}
