import { coalesce, type EventType, type Json } from "@qualm/core";
import type { EventLog, LoggedEvent } from "@qualm/log";

export interface ProjectionDefinition<Model> {
  /** Names the snapshot. Change it when the snapshot's shape or the fold changes, and the model is rebuilt. */
  name: string;
  types: readonly EventType[];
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

export async function openProjection<Model extends { snapshot(): Json }>(
  log: EventLog,
  { name, types, eventsPerSnapshot, create, apply }: ProjectionDefinition<Model>,
  maySave: boolean,
): Promise<Projection<Model>> {
  const snapshot = await log.snapshots.load(name);
  const model = create(snapshot?.state);
  let position = snapshot?.position ?? 0;
  let unsaved = 0;

  const catchUp = coalesce(async () => {
    for await (const event of log.after(position, types)) {
      apply(model, event);
      position = event.position;
      unsaved++;
    }
    if (!maySave || unsaved < eventsPerSnapshot) return;
    unsaved = 0;
    await log.snapshots.save(name, { position, state: model.snapshot() });
  });
  await catchUp();
  return { model, catchUp };
}
