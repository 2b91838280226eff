import type { Json } from "@qualm/core";
import type { Runtime } from "../runtime.ts";
import { openProjection, type Projection, type ProjectionDefinition } from "./projection.ts";

const kept = new WeakMap<Runtime, Map<string, Promise<Projection<unknown>>>>();

/** The model, up to date with the log. It is opened on first use, and kept for as long as the runtime. */
export async function keptModel<Model extends { snapshot(): Json }>(
  runtime: Runtime,
  definition: ProjectionDefinition<Model>,
  maySave = true,
): Promise<Model> {
  const projections = kept.getOrInsert(runtime, new Map());
  const { model, catchUp } = await projections.getOrInsertComputed(definition.name, () =>
    openProjection(runtime.log, definition, maySave).catch((error: unknown) => {
      projections.delete(definition.name);
      throw error;
    }),
  );
  await catchUp();
  return model as Model;
}
