import { dirname } from "node:path";
import {
  type Effect,
  isWithin,
  type Json,
  messageOf,
  type Outcome,
  type Place,
  type StepContext,
  type Tool,
  type ToolSpec,
} from "@qualm/core";
import { type Change, seal, sealAlone } from "../capture/capture.ts";
import { freshSnapshot, settle } from "../capture/direct.ts";
import { type Digest, freshEntry, type State } from "../capture/entry.ts";
import { inTurn } from "../capture/lock.ts";
import { isRealFolder, resolveLinks } from "../capture/names.ts";
import { takeSnapshot } from "../capture/snapshot.ts";
import { saving } from "../capture/store.ts";
import { undoFiles } from "../capture/undo.ts";
import { changedPath, priceFiles } from "../pricing/price.ts";
import { scopeOf, skipFor } from "../pricing/scope.ts";
import { untouched } from "./paths.ts";

/** A change to files, with its paths resolved. It is carried out on exactly the paths that were priced. */
export interface Operation {
  effects: Effect[];
  /** Why it can't be done just now, if it can't. */
  obstacle(): string | undefined;
  /** The state that it will leave at each path that it changes, given the states that were captured. */
  intend(before: ReadonlyMap<string, State>, save: Digest): Promise<Map<string, State>>;
  act(): Json | Promise<Json>;
}

/** The folders that must be made for a path. */
export function missingFolders(path: string): [string, State][] {
  const folder = dirname(path);
  return isRealFolder(folder) ? [] : [[folder, freshEntry("folder", folder)], ...missingFolders(folder)];
}

/** The capture holds the intended result, so that after a crash undo can tell this step's work from anyone else's. */
function capture(context: StepContext): Promise<Json> {
  const { effects, notes } = context.assessment;
  const skip = skipFor(effects, context);
  return saving(context, async (save) => {
    const { changes, watch } = await takeSnapshot(scopeOf(effects, skip), skip, save);
    const planned = new Map<string, Change>(changes.map((change) => [change.path, change]));
    const before = new Map(changes.map((change) => [change.path, change.before]));
    const isWatched = (path: string): boolean => !skip(path) && watch.roots.some((root) => isWithin(path, root));
    for (const [path, after] of watch.roots.length > 0 ? await (notes as Operation).intend(before, save) : []) {
      if (isWatched(path)) planned.set(path, { path, before: before.get(path) ?? null, after });
    }
    return seal({ changes: [...planned.values()], watch }, save);
  });
}

/** A link that has appeared since the pricing would lead the change somewhere else. */
function diversion({ effects }: Operation): string | undefined {
  const folders = effects.map((effect) => dirname(changedPath(effect) ?? "/"));
  const diverted = folders.find((folder) => resolveLinks(folder) !== folder);
  return diverted && `${diverted} now leads somewhere else`;
}

export function changingTool<Args>(spec: ToolSpec<Args>, prepare: (args: Args, place: Place) => Operation): Tool<Args> {
  return {
    ...spec,
    assess(args, context) {
      const operation = prepare(args, context);
      return { effects: priceFiles(operation.effects, context), notes: operation };
    },
    capture: (_, context) => capture(context),
    run: (_, context) =>
      inTurn(context, async () => {
        const operation = context.assessment.notes as Operation;
        const obstacle = context.signal.aborted
          ? messageOf(context.signal.reason)
          : (diversion(operation) ?? operation.obstacle());
        if (obstacle) return { ...untouched(obstacle), capture: await sealAlone({ changes: [] }, context) };

        const snapshot = await freshSnapshot(context, () => capture(context));
        let outcome: Outcome;
        try {
          outcome = { ok: true, output: await operation.act() };
        } catch (error) {
          outcome = { ok: false, output: null, error: messageOf(error) };
        }
        return { ...outcome, capture: snapshot && (await settle(snapshot, context)).capture };
      }),
    undo: undoFiles,
  };
}
