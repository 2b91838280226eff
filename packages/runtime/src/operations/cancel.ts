import { InputError, openSteps, runStream } from "@qualm/core";
import type { Journal } from "../journal.ts";
import type { Runtime } from "../runtime.ts";

/** Asks a run to stop and roll back. A host then has to be woken for it. */
export async function cancelRun(runtime: Runtime, id: string, by: string): Promise<void> {
  await (await runtime.loadRun(id)).intervene(({ end, stopping }) => {
    if (end) throw new InputError(`Run ${id} has already ended as ${end.status}. \`qualm undo ${id}\` takes it back.`);
    return stopping ? [] : [{ type: "run.cancel_requested", data: { by } }];
  });
}

/** The same for a run that may have ended or be stopping already, which is then left as it is. */
export function requestCancel(run: Journal, by: string, reason?: string): Promise<void> {
  return run.intervene(({ end, stopping }) =>
    end || stopping ? [] : [{ type: "run.cancel_requested", data: { by, reason } }],
  );
}

/** Asks the unfinished runs below one to stop, and returns its children among them. */
export async function cancelChildren(runtime: Runtime, { id, state }: Journal): Promise<string[]> {
  const children: string[] = [];
  for (const { child, status } of openSteps(state)) {
    if (!child || status !== "suspended" || (await runtime.log.head(runStream(child))).version === 0) continue;
    const run = await runtime.loadRun(child, undefined, true);
    await requestCancel(run, `run ${id}`);
    await cancelChildren(runtime, run);
    children.push(child);
  }
  return children;
}
