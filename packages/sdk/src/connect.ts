import { describeAction, printable } from "@qualm/core";
import type { Approval, Page, Run } from "@qualm/server/shapes";
import type { Backend } from "./backend.ts";
import { type Http, runPath, type Sending } from "./http.ts";
import type { LocalOptions, Qualm, RemoteOptions } from "./qualm.ts";
import { watchEvents } from "./watch.ts";

const longestWaitMs = 10_000;
const largestPage = 1000;

/**
 * Opens Qualm in this process, on the same state as the `qualm` command, or given a `url`, reaches a server.
 *
 *     const qualm = await connect();
 *     const { run } = await qualm.run({ plan: { steps: [{ tool: "shell", args: { command: "rm -rf notes" } }] } });
 *     await qualm.undo(run);
 */
export async function connect(options: LocalOptions | RemoteOptions = {}): Promise<Qualm> {
  const { warn = (message) => console.error(printable(message)) } = options;
  const backend =
    "url" in options
      ? await (await import("./remote.ts")).openRemote(options)
      : await (await import("./local.ts")).openLocal(options, warn);
  return clientOf(backend, (approval) =>
    warn(`${describeAction(approval)} waits for \`qualm approve ${approval.id}\`. ${approval.reasons.join(" ")}`),
  );
}

function clientOf({ http, undoing, openSession, close }: Backend, announce: (approval: Approval) => void): Qualm {
  const closing = new AbortController();
  const orClosed = (signal?: AbortSignal): AbortSignal =>
    AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]);
  const answer = async (id: string, verb: string, body?: object): Promise<void> => {
    await http.post(`approvals/${encodeURIComponent(id)}/${verb}`, body);
  };
  const qualm: Qualm = {
    start: ({ idempotencyKey: key, ...request }) =>
      http.post("runs", request, key === undefined ? {} : { "idempotency-key": encodeURIComponent(key) }),
    settle: (run, { signal } = {}) => settle(http, run, orClosed(signal)),
    run: async (request) => qualm.settle((await qualm.start(request)).run),
    show: (run) => http.get(runPath(run)),
    runs: (filter) => itemsOf(http, "runs", filter),
    watch: (options = {}) => watchEvents(http, { ...options, signal: orClosed(options.signal) }),
    cancel: async (run) => http.post(`${runPath(run)}/cancel`).then(() => qualm.settle(run)),
    undo: (run, request) => undoing(run).post(`${runPath(run)}/undo`, request),
    check: (action) => http.post("check", action),
    approvals: () => itemsOf(http, "approvals", { limit: largestPage }),
    approve: (id, yes) => answer(id, "approve", yes),
    reject: (id, no) => answer(id, "reject", no),
    async session({ onAsk = announce, wait = true, ...options } = {}) {
      const { run, call } = await openSession({ ...options, onAsk, wait });
      return { run, call: (tool, args, { signal } = {}) => call(tool, args, { signal: orClosed(signal) }) };
    },
    affect: (agent) => http.get("affect", { agent }),
    shapeReward: async (reward, agent) => reward - (await qualm.affect(agent)).penalty,
    async close() {
      if (closing.signal.aborted) return;
      closing.abort(new Error("Qualm was closed."));
      await close();
    },
  };
  return qualm;
}

async function settle(http: Http, run: string, signal: AbortSignal): Promise<Run> {
  for (;;) {
    signal.throwIfAborted();
    const response = await http.send(runPath(run), { query: { waitMs: longestWaitMs }, signal });
    const report = (await response.json()) as Run;
    if (report.status !== "running") return report;
  }
}

/** Whoever reads past the first page is likely to want them all. */
async function* itemsOf<Item>(http: Http, path: string, filter?: Sending["query"]): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await http.get<Page<Item>>(path, { ...filter, ...(cursor && { cursor, limit: largestPage }) });
    yield* page.items;
    cursor = page.next;
  } while (cursor !== undefined);
}
