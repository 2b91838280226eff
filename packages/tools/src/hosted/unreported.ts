import type { Place } from "@qualm/core";
import type { Change } from "../capture/capture.ts";
import { changesSince, type Snapshot } from "../capture/snapshot.ts";
import { zonesOf } from "../pricing/zones.ts";

/**
 * What differs from the capture of a step whose end was never reported. No one knows when it ended, so any new content
 * may be someone's later work, unless the step was to write it or only moved it.
 */
export async function unreportedChanges(
  snapshot: Snapshot,
  intended: readonly string[],
  place: Place,
): Promise<{ changes: Change[]; doubtful: Set<string> }> {
  const changes = await changesSince(snapshot, zonesOf(place).needsNoCapture);
  const removed = changes.filter(({ before, after }) => before && !after).map(({ before }) => before?.content);
  const explained = new Set([...intended, ...removed]);
  const isDoubtful = ({ before, after }: Change): boolean =>
    after?.content !== undefined && after.content !== before?.content && !explained.has(after.content);
  return { changes, doubtful: new Set(changes.filter(isDoubtful).map(({ path }) => path)) };
}
