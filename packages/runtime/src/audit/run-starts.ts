import type { EventLog } from "@qualm/log";

export interface RunStart {
  agent: string;
  workspace: string;
  delegators: string[];
}

const mostKept = 10_000;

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

  async fetch(stream: string): Promise<RunStart | undefined> {
    if (this.#known.has(stream)) return this.#known.get(stream);
    const first = await this.#log.first(stream);
    if (first?.type !== "run.started") return undefined;
    const { agent, workspace, ancestors = [] } = first.data;
    const start = { agent, workspace, delegators: ancestors.map((ancestor) => ancestor.agent) };
    if (this.#known.size === mostKept) this.#known.clear();
    this.#known.set(stream, start);
    return start;
  }
}
