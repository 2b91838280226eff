import { InputError } from "@qualm/core";
import type { Runtime } from "../runtime.ts";

/** Asks a run to stop and roll back. A host then has to be woken for it. */
export async function cancelRun(runtime: Runtime, id: string, by: string): Promise<void> {
  await (await runtime.loadRun(id)).intervene(({ end, stopping }) => {
    if (end) throw new InputError(`Run ${id} has already ended as ${end.status}. \`qualm undo ${id}\` takes it back.`);
    return stopping ? [] : [{ type: "run.cancel_requested", data: { by } }];
  });
}
