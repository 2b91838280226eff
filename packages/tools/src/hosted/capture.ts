import { basename } from "node:path";
import { hasTag, type Json, overlaps, type Place, type StepContext } from "@qualm/core";
import { seal } from "../capture/capture.ts";
import { bytesContent, hashOf } from "../capture/content.ts";
import { settle, snapshotIn } from "../capture/direct.ts";
import { takeSnapshot } from "../capture/snapshot.ts";
import { saving } from "../capture/store.ts";
import type { Skip } from "../capture/walk.ts";
import { isWorthCapturing, scopeOf, skipFor } from "../pricing/scope.ts";

/** A host waits only so long for its hook. What was saved by then makes the next try quicker. */
const longestCaptureMs = 20_000;
/** A package manager can fill these again, and they would take most of every workspace capture's time. */
const dependencyFolders = new Set(["node_modules", ".venv", "__pycache__", ".tox"]);

/**
 * Saves all that another program is about to change: the priced paths, and for unconfined code the workspace.
 * `intended` are the texts that it is known to write.
 */
export async function captureHosted(context: StepContext, intended: readonly string[] = []): Promise<Json | undefined> {
  const { workspace, assessment, signal } = context;
  const isWaived = skipFor(assessment.effects, context);
  const priced = scopeOf(assessment.effects, isWaived);
  const deadline = performance.now() + longestCaptureMs;
  const skip: Skip = (path) =>
    isWaived(path) || (dependencyFolders.has(basename(path)) && !priced.some((each) => overlaps(each, path)));
  const skipInTime: Skip = (path) => {
    signal.throwIfAborted();
    if (performance.now() > deadline) throw new Error(`it took more than ${longestCaptureMs / 1000} seconds`);
    return skip(path);
  };

  const isPromised = assessment.effects.some((effect) => hasTag(effect, "unconfined"));
  const mayChangeAnything = assessment.effects.some(
    ({ verb, resource }) => verb === "unknown" && !resource.startsWith("mcp:"),
  );
  const takesWorkspace = mayChangeAnything && isWorthCapturing(workspace, skip, context);
  if (isPromised && !takesWorkspace) {
    throw new Error("the workspace is too large or can't be read; list what needs no capture in files.expendable");
  }
  const scope = takesWorkspace ? [workspace, ...priced] : priced;
  if (scope.length === 0) return undefined;

  const hosted = { intended: await Promise.all(intended.map((text) => hashOf(bytesContent(Buffer.from(text))))) };
  return saving(context, async (save) => seal({ ...(await takeSnapshot(scope, skipInTime, save)), hosted }, save));
}

/** The final capture, once the other program has finished: just what it changed. */
export async function settleHosted(capture: Json | undefined, place: Place): Promise<Json | undefined> {
  const snapshot = snapshotIn(capture, place);
  return snapshot && (await settle(snapshot, place)).capture;
}
