import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Order } from "./preload.ts";
import { until } from "./support.ts";

const library = dirname(process.argv[1]);

export interface WorkerOptions {
  env: Record<string, string>;
  program?: string;
  onLine(line: string): void;
  onUnprovokedExit(lastWords: string): void;
}

/** A real `qualm worker`, which can be trapped, killed and started again. */
export class Worker {
  isTrapped = false;
  readonly #options: WorkerOptions;
  #child: ChildProcess;
  #exited: Promise<unknown>;
  #isDoomed = false;
  /** A frozen worker obeys late, and that must not pass for obeying the next order. */
  #unobeyed = 0;

  constructor(options: WorkerOptions) {
    this.#options = options;
  }

  async start(): Promise<void> {
    const { env, program = join(library, "main.js"), onLine, onUnprovokedExit } = this.#options;
    this.#isDoomed = false;
    this.#child = fork(program, ["worker"], {
      env: { ...env, QUALM_TEST_FAULT_POINTS: "1" },
      execArgv: ["--import", join(library, "preload.js")],
      silent: true,
    });
    this.#unobeyed = 0;
    this.#child.on("message", () => this.#unobeyed--);
    const lastLines: string[] = [];
    let isReady = false;
    this.#child.stdout.on("data", () => (this.isTrapped = true));
    createInterface(this.#child.stderr).on("line", (line) => {
      if (lastLines.push(line) > 20) lastLines.shift();
      isReady ||= line.includes("ready");
      onLine(line);
    });
    this.#exited = once(this.#child, "close").then(() => {
      if (!this.#isDoomed && !this.isTrapped) onUnprovokedExit(lastLines.join("\n"));
    });
    await until("a worker to start", () => isReady || !this.#child.connected);
  }

  async order(order: Order): Promise<void> {
    if (!this.#child.connected) return;
    this.#child.send(order, () => {});
    this.#unobeyed++;
    await until("a worker to obey", () => this.#unobeyed === 0 || this.isTrapped || !this.#child.connected);
  }

  /** A trapped worker says so just before it stops itself, so one signal could come too early. */
  async thaw(): Promise<void> {
    const waking = setInterval(() => this.#child.kill("SIGCONT"), 20);
    this.isTrapped = false;
    await this.order({ trap: null }).finally(() => clearInterval(waking));
  }

  async kill(): Promise<void> {
    this.#isDoomed = true;
    this.#child?.kill("SIGKILL");
    await this.#exited;
    this.isTrapped = false;
  }
}
