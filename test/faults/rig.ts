import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Model } from "@qualm/core";
import { applyPolicy, openRuntime, type Runtime } from "@qualm/runtime";
import { openHost } from "@qualm/worker";
import type { ServerName, Servers } from "../../infra/servers.mjs";
import { Disk } from "./disk.ts";
import { startModel } from "./model.ts";
import { Operator } from "./operator.ts";
import { Wire } from "./proxy.ts";
import { startService } from "./service.ts";
import type { Dice } from "./support.ts";
import { Worker } from "./worker.ts";
import { createJob, type Ending, type Job, policy } from "./workload.ts";

export interface Options {
  setUp: "embedded" | "cluster";
  runs: number;
  faults: number;
  seed: number;
  /** The faults to draw from, if not all. */
  only?: string[];
  /** The workers' program, if it is not the one that was built with the suite. */
  program?: string;
  mayMount: boolean;
  isVerbose?: boolean;
}

const variables = { postgres: "QUALM_DATABASE_URL", nats: "QUALM_NATS_URL", temporal: "QUALM_TEMPORAL_ADDRESS" };
const workerCount = 2;
const agentCount = 100;
const hourMs = 3_600_000;

/** Everything that the suite sets up, all of it in one scratch folder and on loopback. */
export class Rig {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "qualm-faults-")));
  readonly jobs = new Map<string, Job>();
  readonly violations: string[] = [];
  readonly wires: Partial<Record<ServerName, Wire>> = {};
  workers: Worker[] = [];
  spare: Worker;
  setUp: Options["setUp"];
  /** How far the workers' clock is from that of the servers and the operator, all along. */
  skewMs: number;
  servers?: Servers;
  disk?: Disk;
  runtime: Runtime;
  operator: Operator;
  onPost?: () => void;
  #service: string;
  #model: Model;

  async open({ setUp, runs, program, mayMount, isVerbose }: Options, dice: Dice): Promise<void> {
    this.setUp = setUp;
    this.skewMs = dice.pick([-2 * hourMs, 2 * hourMs], "skew");
    const diskFolder = join(this.root, "disk");
    mkdirSync(diskFolder);
    if (mayMount) this.disk = new Disk(diskFolder, 32 + Math.ceil(runs / 8));
    // In the entry point's own chunk, the script would take itself to have been run as a command.
    const { startServers } = await import("../../infra/servers.mjs");
    if (setUp === "cluster") this.servers = await startServers({ directory: join(this.root, "servers") });

    const local = { PATH: process.env.PATH, HOME: join(this.root, "user"), QUALM_HOME: join(diskFolder, "state") };
    this.runtime = await openRuntime({ env: { ...local, ...this.servers?.env } });
    await applyPolicy(this.runtime, policy, "operator", { folder: this.root });
    const violate = (text: string): void => void this.violations.push(text);
    this.#service = await startService(this.runtime.log, this.jobs, violate, () => this.onPost?.());
    this.#model = await startModel(this.jobs, this.#service, local.QUALM_HOME, violate);
    const host = this.servers && (await openHost(this.runtime));
    this.operator = new Operator(this.runtime, host, this.jobs, this.#service);

    const env = { ...local, QUALM_TEST_SKEW_MS: `${this.skewMs}` };
    for (const [name, variable] of this.servers ? Object.entries(variables) : []) {
      this.wires[name] = await Wire.to(this.servers.env[variable]);
      env[variable] = this.wires[name].address;
    }
    const onLine = (line: string): void => isVerbose && console.error(`  worker: ${line}`);
    const onUnprovokedExit = (line: string): void => violate(`exit: a worker ended by itself, saying "${line}"`);
    [this.spare, ...this.workers] = Array.from(
      { length: workerCount + 1 },
      () => new Worker({ env, program, onLine, onUnprovokedExit }),
    );
    await Promise.all(this.workers.map((worker) => worker.start()));
  }

  async startJob(ending: Ending): Promise<void> {
    const number = this.jobs.size;
    const job = createJob(this.root, `job${number}`, ending, this.#service);
    this.jobs.set(job.id, job);
    await this.operator.start(job, `agent${number % agentCount}`, this.#model);
  }

  openJobs(): Job[] {
    return [...this.jobs.values()].filter((job) => !job.hasEnded);
  }

  /** No fault will find anything more to strike. */
  isIdle(): boolean {
    return this.violations.length > 0 || this.openJobs().length === 0;
  }

  requestCount(): number {
    return [...this.jobs.values()].reduce((sum, job) => sum + job.requests.length, 0);
  }

  async close(): Promise<void> {
    await Promise.all([...this.workers.map((worker) => worker.kill()), this.spare?.kill(), this.servers?.crash()]);
    this.disk?.unmount();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
