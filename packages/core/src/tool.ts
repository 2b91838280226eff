import type { z } from "zod";
import type { Action } from "./action.ts";
import type { Effect } from "./effect.ts";
import type { Json } from "./json.ts";
import type { Policy } from "./policy/policy.ts";

/** What a planner needs to know of a tool. */
export interface ToolSpec<Args = unknown> {
  name: string;
  description: string;
  schema: z.ZodType<Args>;
  /** Arguments that are code, each with the argument that carries values safely: `{ command: "env" }`. */
  codeArgs?: Record<string, string>;
}

/** Where an action happens. */
export interface Place {
  /** Absolute, with links resolved. */
  workspace: string;
  /** Qualm's state folder. It may not exist yet, and `assess` must not create it. */
  home: string;
  /** Encrypts what captures keep in that folder. The first call may create it, so `assess` must not ask. */
  captureKey(): Buffer;
  /** The environment that actions see. Qualm's own variables are already gone. */
  env: Readonly<Record<string, string>>;
  /** Qualm's own files (absolute paths) and servers (`postgres://host:port/db`, `host:port`), which no action may reach. */
  guarded: readonly string[];
  policy: Policy;
}

export interface Assessment {
  effects: Effect[];
  /** What an approval covers besides arguments and effects: hashes of scripts, the kube context, the database. */
  pins?: Record<string, string>;
  /** Running it again with the same key does no further harm. */
  idempotent?: boolean;
  /** The tool's own working notes, handed back to `capture` and `run`. Never logged. */
  notes?: unknown;
}

export interface AssessContext extends Place {
  /** False under `qualm check`, which contacts nothing. True when the step is about to run. */
  mayContact: boolean;
}

export interface StepContext extends Place {
  assessment: Assessment;
  /** The same for every attempt at a step, and different for every step. */
  idempotencyKey: string;
  /** Aborts on cancellation and time-out. The tool stops all that it started before it returns. */
  signal: AbortSignal;
}

export interface RunContext extends StepContext {
  /** What `capture` returned. */
  capture: Json | undefined;
  /** Replaces the step's capture in the log, durably. For changes that are known only once they are staged. */
  record(capture: Json): Promise<void>;
}

export interface Outcome {
  ok: boolean;
  /** Bytes that aren't UTF-8 are kept as `{ base64 }`. */
  output: Json;
  /** One line that says why it failed. */
  error?: string;
  /** Set on a failure that is certain to have changed nothing, such as a refused connection. */
  untouched?: boolean;
  /** With `untouched`: why the changes, known only once it had run, could not be captured. A person is then asked. */
  captureFailure?: string;
  /** The final capture, with the state that the step left behind. */
  capture?: Json;
}

export interface UndoContext extends Place {
  /** The process died during the step, so the capture is the last one that was logged before that. */
  interrupted: boolean;
  /** Report, and change nothing. */
  dryRun: boolean;
  /** Overwrite later changes. They are captured first, and passed to `record` before anything is overwritten. */
  force: boolean;
  record(displaced: Json): Promise<void>;
}

export interface Refusal {
  resource: string;
  reason: string;
}

/** With any refusal, nothing was changed. */
export interface Undone {
  restored: string[];
  refused: Refusal[];
  /** For a dry run: what undo would change, as a unified diff. */
  diff?: string;
}

/**
 * The runtime calls `assess`, decides, calls `capture` and `inverse`, logs all of that durably, and only then calls
 * `run`. A `run` that throws counts as failed, with an unknown share of its effects done.
 */
export interface Tool<Args = unknown> extends ToolSpec<Args> {
  /** What the action would do, given the present state. Changes nothing. */
  assess(args: Args, context: AssessContext): Assessment | Promise<Assessment>;
  /** Saves what undo needs. If it throws, the step is put to a person, and can then run with its effects uncaptured. */
  capture?(args: Args, context: StepContext): Promise<Json | undefined>;
  /** An action that takes this one back, built from the prior state. */
  inverse?(args: Args, context: StepContext): Promise<Action | undefined>;
  run(args: Args, context: RunContext): Promise<Outcome>;
  /** Restores a capture and verifies the result. Safe to call again after a crash, or when nothing had changed. */
  undo?(capture: Json, context: UndoContext): Promise<Undone>;
}
