import { runOfStream } from "@qualm/core";
import type { EventLog } from "@qualm/log";

export interface RunStart {
  agent: string;
  workspace: string;
  delegators: string[];
}

const mostKept = 30_000;

/** What only a run's first event says, for readers that meet its later events among those of other runs. */
export class RunStarts {
  readonly #log: EventLog;
  readonly #known = new Map<string, RunStart>();

  constructor(log: EventLog) {
    this.#log = log;
  }

  known(stream: string): RunStart | undefined {
    return this.#known.get(stream);
  }

  /** Makes these known, perhaps at the cost of others. */
  async fetchAll(streams: readonly string[]): Promise<void> {
    if (this.#known.size > mostKept) this.#known.clear();
    const missing = [...new Set(streams)].filter((stream) => runOfStream(stream) && !this.#known.has(stream));
    for await (const { type, stream, data } of this.#log.events({ streams: missing, version: 1 })) {
      if (type !== "run.started") continue;
      const { agent, workspace, ancestors = [] } = data;
      this.#known.set(stream, { agent, workspace, delegators: ancestors.map((ancestor) => ancestor.agent) });
    }
  }
}
