import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError, type Place } from "@qualm/core";
import { attempting, removeTree } from "../capture/attempt.ts";
import { isTouch } from "../capture/capture.ts";
import { fileContent, hashOf } from "../capture/content.ts";
import { unifiedDiff } from "../capture/diff.ts";
import { changesOf } from "../confinement/layer-changes.ts";
import { commandOf, type ShellArgs } from "./arguments.ts";
import { isConfined } from "./assess.ts";
import { complaintOf, outputOf, type ShellOutput } from "./outcome.ts";
import type { Reach } from "./reach.ts";
import { stage } from "./staging.ts";

export type Rehearsal = ShellOutput & {
  changes: { path: string; verb: "create" | "modify" | "delete" }[];
  diff: string;
};

/** Whatever the command is, it is treated as code that can't be read. */
const tightest: Reach = {
  isConfined: true,
  isUnreadable: true,
  isUnknown: false,
  hasHost: false,
  hasNetwork: false,
  hasSockets: false,
  hasProcesses: false,
  paths: [],
  deleted: [],
  removed: [],
  caches: [],
  canStage: true,
  isRepeatable: true,
};

/** Runs a command confined, with no network, on layers that are then thrown away. Changes nothing. */
export async function rehearse(
  args: ShellArgs,
  place: Place,
  signal = AbortSignal.timeout(600_000),
): Promise<Rehearsal> {
  if (!isConfined(place) || !place.policy.files.overlay) {
    throw new InputError("A rehearsal needs confinement and an overlay, which are switched off or not available here");
  }
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "qualm-rehearsal-")));
  const guarded = { ...place, guarded: [...place.guarded, folder] };
  try {
    return await attempting(folder, "rehearsal", async (attempt) => {
      const { execution, differences } = await stage(commandOf(args, place), tightest, guarded, attempt, signal);
      if (!execution.started) throw new Error(`The rehearsal could not be confined: ${complaintOf(execution)}`);
      const found = differences();
      const sources = new Map(found.map(({ path, left }) => [path, left?.source]));
      const changes = (await changesOf(found, () => false, hashOf)).filter((change) => !isTouch(change));
      const sides = changes.map(({ path, before, after }) => ({
        path,
        old: before && { ...before, read: fileContent(path) },
        new: after && { ...after, read: fileContent(sources.get(path) ?? path) },
      }));
      return {
        ...outputOf(execution),
        changes: changes.map(({ path, before, after }) => ({
          path,
          verb: after ? (before ? "modify" : "create") : "delete",
        })),
        diff: await unifiedDiff(sides, place.workspace),
      };
    });
  } finally {
    await removeTree(folder);
  }
}
