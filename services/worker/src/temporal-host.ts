import { durationSchema, type EventData, InputError, runStream } from "@qualm/core";
import type { Host, Runtime, Settings } from "@qualm/runtime";
import { Client } from "@temporalio/client";
import { hostQueue, type RunInput, runWorkflowType, sharedQueue, wakeSignalName } from "./names.ts";
import { Settling } from "./settling.ts";
import { connectToTemporal } from "./temporal-connection.ts";

const mostActivities = 300;
const hintAfterMs = 3000;
const activityQueueType = 2;

/** Hands runs to Temporal, and follows them in the log. */
export class TemporalHost implements Host {
  readonly client: Client;
  readonly queue: string;
  readonly #runtime: Runtime;
  readonly #patienceMs: number;
  readonly #settling: Settling;

  private constructor(runtime: Runtime, client: Client, queue: string, patienceMs: number) {
    this.queue = queue;
    this.#runtime = runtime;
    this.client = client;
    this.#patienceMs = patienceMs;
    this.#settling = new Settling(runtime.log);
  }

  static async connect(runtime: Runtime, access: NonNullable<Settings["temporal"]>): Promise<TemporalHost> {
    const patience = durationSchema.safeParse(runtime.settings.env.QUALM_WORKER_PATIENCE || "1h");
    if (!patience.success) throw new InputError('QUALM_WORKER_PATIENCE must be a duration, such as "10m".');
    const queue = sharedQueue(await runtime.log.id());
    const client = new Client({ connection: await connectToTemporal(access), namespace: access.namespace });
    return new TemporalHost(runtime, client, queue, patience.data);
  }

  async wake(run: string): Promise<void> {
    const { host, goal } = await this.#startOf(run);
    const first = goal ? "plan" : "execute";
    const input: RunInput = { run, host, patienceMs: this.#patienceMs, mostActivities, first };
    await this.client.workflow.signalWithStart(runWorkflowType, {
      workflowId: run,
      taskQueue: this.queue,
      args: [input],
      // How long it takes to notice a worker that died during a local activity.
      workflowTaskTimeout: "5s",
      signal: wakeSignalName,
    });
  }

  async settle(run: string): Promise<void> {
    await this.wake(run);
    const hint = setTimeout(() => this.#hintIfUnserved(run).catch(() => {}), hintAfterMs);
    try {
      await this.#settling.follow(run);
    } finally {
      clearTimeout(hint);
    }
  }

  close(): Promise<void> {
    return this.client.connection.close();
  }

  async #startOf(run: string): Promise<EventData<"run.started">> {
    const start = await this.#runtime.log.first(runStream(run));
    if (start?.type !== "run.started") throw new InputError(`There is no run ${JSON.stringify(run)}.`);
    return start.data;
  }

  async #hintIfUnserved(run: string): Promise<void> {
    const { host } = await this.#startOf(run);
    const { pollers } = await this.client.workflowService.describeTaskQueue({
      namespace: this.client.options.namespace,
      taskQueue: { name: hostQueue(this.queue, host) },
      taskQueueType: activityQueueType,
    });
    if (pollers.length === 0)
      this.#runtime.warn(`Waiting for a worker on ${host}. Start one there with \`qualm worker\`.`);
  }
}
