import type { Json, Place, RunContext } from "@qualm/core";
import { zonesOf } from "../pricing/zones.ts";
import { type Change, isTouch, sealAlone, unseal } from "./capture.ts";
import { changesSince, type Snapshot } from "./snapshot.ts";
import type { Store } from "./store.ts";
import { noteTwins } from "./twins.ts";

/** The snapshot inside a logged capture, if it has one. */
export function snapshotIn(logged: Json | undefined, store: Store): Snapshot | undefined {
  const capture = logged === undefined ? undefined : unseal(logged, store);
  return capture?.watch && { changes: capture.changes, watch: capture.watch };
}

/** The step's snapshot, taken again if someone changed the files while it was being logged. */
export async function freshSnapshot(context: RunContext, capture: () => Promise<Json>): Promise<Snapshot | undefined> {
  const snapshot = snapshotIn(context.capture, context);
  if (!snapshot || (await changesSince(snapshot, zonesOf(context).needsNoCapture)).every(isTouch)) return snapshot;
  const again = await capture();
  await context.record(again);
  return snapshotIn(again, context);
}

/** What a step that acted on the real files changed, and its final capture. */
export async function settle(snapshot: Snapshot, context: Place): Promise<{ changes: Change[]; capture: Json }> {
  const changes = await changesSince(snapshot, zonesOf(context).needsNoCapture);
  noteTwins(changes, context);
  return { changes, capture: await sealAlone({ changes }, context) };
}
