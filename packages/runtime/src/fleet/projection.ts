import { coalesce, type EventType, type Json } from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";

export interface ProjectionDefinition<Model> {
  /** Names the snapshot. Change it when the snapshot's shape or the fold changes, and the model is rebuilt. */
  name: string;
  types: readonly EventType[];
  /** No event up to this position concerns it. */
  startsAfter?: number;
  /** Reading this many events takes about as long as saving a snapshot. */
  eventsPerSnapshot: number;
  create(snapshot?: Json): Model;
  apply(model: Model, event: LoggedEvent): void;
}

/** A model that is folded from the log, in commit order, starting from its latest snapshot. */
export interface Projection<Model> {
  model: Model;
  /** Resolves once the model holds every event that was committed before the call. */
  catchUp(): Promise<void>;
}

const forgettingTypes: EventType[] = ["log.erased", "log.pruned"];

export async function openProjection<Model extends { snapshot(): Json }>(
  log: EventLog,
  { name, types, startsAfter = 0, eventsPerSnapshot, create, apply }: ProjectionDefinition<Model>,
  maySave: boolean,
): Promise<Projection<Model>> {
  const snapshot = await log.snapshots.load(name);
  const model = create(snapshot?.state);
  let position = snapshot?.position ?? startsAfter;
  let unsaved = 0;
  let isFresh = !snapshot;
  const heard = [...types, ...forgettingTypes];

  const catchUp = coalesce(async () => {
    for await (const event of log.after(position, heard)) {
      if (!forgettingTypes.includes(event.type)) apply(model, event);
      else if (maySave && !isFresh) {
        // The model may quote what has been erased, and saving it would put that back.
        maySave = false;
        await log.snapshots.clear();
      }
      position = event.position;
      unsaved++;
    }
    isFresh = false;
    if (!maySave || unsaved < eventsPerSnapshot) return;
    unsaved = 0;
    await log.snapshots.save(name, { position, state: model.snapshot() });
  });
  await catchUp();
  return { model, catchUp };
}
