import type { Action } from "@qualm/core";
import type {
  Affect,
  Approval,
  LogEvent,
  Look,
  No,
  Run,
  RunSummary,
  StartRequest,
  UndoReport,
  UndoRequest,
  Yes,
} from "@qualm/server/shapes";
import type { DefinedTool } from "./definition.ts";
import type { Session, SessionOptions } from "./session.ts";

export interface LocalOptions {
  /** Tools for plans and models, besides the built-in ones and those of `QUALM_PLUGINS`. */
  tools?: readonly DefinedTool[];
  /** For agents whose profile names none. By default, the current folder. */
  workspace?: string;
  /** Settings such as `QUALM_HOME`, over those of the process. */
  env?: Record<string, string | undefined>;
  /** Hears of questions and faults. By default they go to standard error. */
  warn?(message: string): void;
}

export interface RemoteOptions extends Pick<LocalOptions, "warn"> {
  url: string;
  token: string;
}

export interface WatchOptions {
  /** Only this run and those below it, from its start. Otherwise, the whole log from now on. */
  run?: string;
  agent?: string;
  /** Types of event, or their first parts: `step` stands for every `step.*`. */
  types?: string[];
  /** Go on after this position. */
  after?: number;
  /** Ends the watch. */
  signal?: AbortSignal;
}

export interface Start extends StartRequest {
  /** Starts with the same key make one run. */
  idempotencyKey?: string;
}

/** The same in this process and against a server. What is refused throws `QualmError`. */
export interface Qualm {
  /** Starts a plan or a goal, and returns at once. */
  start(request: Start): Promise<Run>;
  /** Resolves when the run has ended, or waits for a person. */
  settle(run: string, options?: { signal?: AbortSignal }): Promise<Run>;
  /** `start`, then `settle`. */
  run(request: Start): Promise<Run>;
  show(run: string): Promise<Run>;
  /** Newest first. */
  runs(filter?: Partial<Pick<RunSummary, "agent" | "status">>): AsyncIterable<RunSummary>;
  /** Events as they are logged. None is lost or doubled when the connection breaks. */
  watch(options?: WatchOptions): AsyncIterable<LogEvent>;
  /** Stops a run and rolls it back. */
  cancel(run: string): Promise<Run>;
  undo(run: string, request?: UndoRequest): Promise<UndoReport>;
  /** The verdict alone. Nothing is run. */
  check(action: Action & { agent?: string }): Promise<Look>;
  /** Oldest first. */
  approvals(): AsyncIterable<Approval>;
  approve(approval: string, answer?: Yes): Promise<void>;
  reject(approval: string, answer?: No): Promise<void>;
  session(options?: SessionOptions): Promise<Session>;
  /** An agent's feelings, and the same as a learner's `observation`. */
  affect(agent?: string): Promise<Affect>;
  /** R − β·E: the reward, less the agent's greatest fear. */
  shapeReward(reward: number, agent?: string): Promise<number>;
  /** Ends the watches. In process, the steps in hand finish, and unfinished runs stay in the log. */
  close(): Promise<void>;
}
