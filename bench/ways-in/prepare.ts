import { type JsonObject, runStream, type TimedEvent } from "@qualm/core";
import { emptyHead } from "@qualm/log";
import { checkPlan } from "@qualm/planner";
import { applyPolicy, EmbeddedHost, openRuntime, type Runtime, startRun } from "@qualm/runtime";
import type { ScratchMachine } from "../scratch-machine.ts";

export const reviewedFile = "reviewed.txt";
export const reviewPolicy = {
  rules: [{ id: "review", when: `effects.exists(e, e.resource.endsWith("/${reviewedFile}"))`, verdict: "ask" }],
};

export function setPolicy(machine: ScratchMachine, policy: JsonObject): Promise<unknown> {
  return withRuntime(machine, (runtime) => applyPolicy(runtime, policy, "bench"));
}

/** One run is real, and the rest are copies of its events. */
export function addRuns(machine: ScratchMachine, count: number, steps: JsonObject[]): Promise<void> {
  return withRuntime(machine, async (runtime) => {
    const { log, tools } = runtime;
    const host = new EmbeddedHost(runtime);
    const run = await startRun(runtime, { ...checkPlan({ steps }, [...tools.values()]), folder: machine.cwd });
    await host.settle(run);
    await host.close();
    const events: TimedEvent[] = [];
    for await (const { type, data, at } of log.read(runStream(run))) events.push({ type, data, at } as TimedEvent);
    const text = JSON.stringify(events);
    const copies = Array.from({ length: count - 1 }, (_, index) => `${run}x${index}`);
    await Promise.all(copies.map((id) => log.append(runStream(id), emptyHead, JSON.parse(text.replaceAll(run, id)))));
  });
}

async function withRuntime<Result>({ env }: ScratchMachine, work: (runtime: Runtime) => Promise<Result>) {
  const runtime = await openRuntime({ env });
  return work(runtime).finally(() => runtime.close());
}
