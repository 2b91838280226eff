import { createHash } from "node:crypto";
import { userInfo } from "node:os";
import type { Effect, Place } from "@qualm/core";
import type { ParsedScript } from "unbash";
import type { Inverse } from "./analysis.ts";
import type { Call } from "./call.ts";
import { Disk } from "./disk.ts";
import { LimitPassed, limits } from "./limits.ts";
import type { Flow, State } from "./state.ts";

/** The ways back into the analysis, for words and programs that hold further commands. */
export interface Interpreter {
  script(text: string, state: State, stdin?: string): Flow;
  /** What a substitution prints. */
  substitute(script: ParsedScript | undefined, state: State, stdin?: string): string;
  program(call: Call): void;
}

/** All that one analysis has found so far. */
export class Session {
  readonly place: Place;
  readonly interpreter: Interpreter;
  readonly disk = new Disk();
  readonly effects: Effect[] = [];
  /** Analyses of SQL, which finish later. */
  readonly pending: Promise<void>[] = [];
  readonly pins: Record<string, string> = {};
  readonly caches = new Set<string>();
  readonly inverses = new Map<Effect, Inverse>();
  /** Requests to this machine, which go to the command's own server if it starts one. */
  readonly loopbackRequests = new Set<Effect>();
  /** The states in which a `break`, `continue` or `return` was met. */
  readonly escapes: State[] = [];
  /** Commands that run when the shell ends, with the state that they were set in. */
  readonly traps: { text: string; state: State }[] = [];
  /** The kube context that an earlier command of the line has switched to. */
  chosenContext: string | undefined;
  /** How many names have been made up for temporary files. */
  newNames = 0;
  runsOwnCode = false;
  needsNetwork = false;
  needsProcesses = false;
  /** The command lines that were put in the background. */
  readonly jobs: string[] = [];
  #steps = 0;
  #depth = 0;
  #pipes = 0;

  constructor(place: Place, interpreter: (session: Session) => Interpreter) {
    this.place = place;
    this.interpreter = interpreter(this);
  }

  /** What `~` means when `HOME` is unset. */
  get accountHome(): string {
    return userInfo().homedir;
  }

  step(count = 1): void {
    this.#steps += count;
    if (this.#steps > limits.steps) throw new LimitPassed(`has more than ${limits.steps} commands, words and paths`);
  }

  nested<Result>(work: () => Result): Result {
    if (++this.#depth > limits.depth) throw new LimitPassed(`nests commands more than ${limits.depth} deep`);
    const result = work();
    this.#depth--;
    return result;
  }

  pin(name: string, content: string): void {
    this.pins[name] = createHash("sha256").update(content).digest("hex");
  }

  /** The path of a process substitution that gives this text. */
  pipeOf(content: string): string {
    const path = `/dev/fd/${63 + this.#pipes++}`;
    this.disk.make(path, { kind: "file", content });
    return path;
  }
}
