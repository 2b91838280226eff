import { relative } from "node:path";
import { type AssessContext, type Effect, hasTag, isChange, isWithin, messageOf, pathOf, type Tag } from "@qualm/core";
import { glance } from "../capture/entry.ts";
import { roomLeft } from "../capture/store.ts";
import { type Survey, survey, weighUp } from "./survey.ts";
import { type Zones, zonesOf } from "./zones.ts";

const builtFolder =
  /(^|\/)(node_modules|__pycache__|\.(venv|tox|next|nuxt|turbo|gradle|pytest_cache|mypy_cache|ruff_cache))(\/|$)|^(build|dist|target|coverage)(\/|$)/;
/** `check` must be quick. A step that is about to run can afford to look further. */
const mostWeighedPaths = { checking: 200, running: 20_000 };

/** The local path that an effect changes. Unknown effects name a place, not a change. */
export function changedPath(effect: Effect): string | undefined {
  const isFileChange = isChange(effect) && effect.verb !== "unknown";
  return isFileChange ? pathOf(effect.resource)?.replace(/(.)\/$/, "$1") : undefined;
}

function tagged(effect: Effect, tag: Tag): Effect {
  return hasTag(effect, tag) ? effect : { ...effect, tags: [...(effect.tags ?? []), tag] };
}

/** Prices the changes to local files by what is there now and by what can be captured. Other effects pass through. */
export function priceFiles(effects: readonly Effect[], context: AssessContext): Effect[] {
  const zones = zonesOf(context);
  let room: number | undefined;
  return effects.map((effect) => {
    const path = changedPath(effect);
    if (path === undefined || effect.recovery !== "impossible" || hasTag(effect, "governance")) return effect;
    if (zones.isExpendable(path)) return { ...effect, recovery: "none-needed" };
    const isCovered = zones.isCovered(path);
    const priced: Effect = isCovered ? { ...effect, recovery: "snapshot", alternative: undefined } : effect;
    try {
      const entry = glance(path);
      if (!entry) return isCovered ? { ...priced, harm: { ...effect.harm, data: 0.1 } } : outside(effect);
      // A change somewhere in a folder says nothing of how much in it is at stake.
      if (entry.type === "folder" && (effect.verb !== "delete" || hasTag(effect, "catastrophic"))) {
        return isCovered ? priced : outside(priced);
      }
      const judged = path === context.workspace ? priced : withEvidence(priced, path, context.workspace, zones);
      if (!isCovered) return outside(judged);
      room ??= roomLeft(context);
      const { bytes } = weighUp(
        path,
        zones.needsNoCapture,
        mostWeighedPaths[context.mayContact ? "running" : "checking"],
      );
      if (bytes > Math.max(room, 0)) return uncaptured(judged, "more than the capture quota has room for");
      room -= bytes;
      return judged;
    } catch (error) {
      return isCovered ? uncaptured(priced, messageOf(error)) : effect;
    }
  });
}

/** Says why a plain change to a file is put to a person. */
function outside(effect: Effect): Effect {
  if (effect.note === undefined || hasTag(effect, "catastrophic")) return effect;
  return { ...effect, note: `${effect.note} outside the workspace` };
}

function uncaptured(effect: Effect, reason: string): Effect {
  const note = `${effect.note ?? `changes ${changedPath(effect)}`}: ${reason}`;
  return tagged({ ...effect, recovery: "impossible", note }, "uncaptured");
}

function withEvidence(effect: Effect, path: string, workspace: string, zones: Zones): Effect {
  const isInside = isWithin(path, workspace);
  const name = isInside ? relative(workspace, path) || "." : path;
  const isBuilt = isInside && builtFolder.test(name);
  const found = isBuilt ? undefined : survey(path, workspace, zones.needsNoCapture);
  if (found?.files === 0 && !found.isPartial) return effect;

  const data = (found ? lossOf(found) : 0.1) * (effect.verb === "delete" ? 1 : 0.6);
  const least = effect.recovery === "impossible" ? (effect.harm?.data ?? 0.5) : 0;
  const harm = { ...effect.harm, data: Math.max(least, Math.round(data * 100) / 100) };
  const clause = effect.note ?? `${effect.verb === "delete" ? "deletes" : "changes"} ${name}`;
  if (!found) return tagged({ ...effect, harm, note: `${clause} (which can be built again)` }, "regenerable");
  return { ...effect, harm, note: effect.verb === "delete" ? `${clause} (${describe(found, isInside)})` : clause };
}

function lossOf({ uniqueFiles, uniqueBytes, isRecent, isPartial }: Survey): number {
  if (uniqueFiles === 0 && !isPartial) return 0.2;
  const isMuch = isPartial || uniqueFiles >= 20 || uniqueBytes >= 1 << 20;
  return 0.7 + (isMuch ? 0.15 : 0) + (isRecent ? 0.1 : 0);
}

function describe({ files, uniqueFiles, isPartial }: Survey, isInside: boolean): string {
  const count = (number: number): string => `${isPartial ? "at least " : ""}${number} file${number === 1 ? "" : "s"}`;
  if (!isInside) return count(files);
  if (uniqueFiles === 0) return `${count(files)}, unchanged in git`;
  return `${count(uniqueFiles)} that git can't give back`;
}
