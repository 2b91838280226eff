import { createHash } from "node:crypto";
import {
  type Action,
  type Effect,
  type Footprint,
  fileResource,
  hasTag,
  isChange,
  isWithin,
  type Mark,
} from "@qualm/core";
import type { Attempt } from "./attempt.ts";

const mostMarks = 32;
const mostLevels = 64;

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** Whether a change reaches past what a capture can restore. All other work is routine. */
export function isExposed(effect: Effect): boolean {
  if (!isChange(effect) || effect.recovery === "none-needed") return false;
  return effect.recovery !== "snapshot" || effect.verb === "control";
}

/** A sandbox excuses only what stays inside it. */
export function isSandboxed({ sandbox, effects, workspace }: Attempt): boolean {
  if (!sandbox) return false;
  const root = fileResource(workspace);
  return effects.every(
    (effect) =>
      !isChange(effect) || (isWithin(effect.resource, root) && effect.verb !== "unknown") || isConfined(effect),
  );
}

function isConfined(effect: Effect): boolean {
  return hasTag(effect, "unreadable") && effect.recovery === "snapshot";
}

/** A script is the same code however it is started; anything else is known by its words. */
function codeOf({ tool, args }: Action): string {
  if (typeof args.command !== "string") return digest(JSON.stringify([tool, args]));
  const words = args.command.split(/[\s"';&|]+/).filter(Boolean);
  const scripts = words.filter((word) => /\.(?:py|sh|[cm]?[jt]s|rb|pl|php)$/.test(word));
  return digest((scripts.length > 0 ? scripts : words).map((word) => word.replace(/^\.\//, "")).join(" "));
}

/** One mark for each change. */
export function marksOf({ action, effects, workspace }: Attempt): Mark[] {
  let root: string | undefined;
  let code: string | undefined;
  return effects.filter(isChange).map((effect) => {
    const mark: Mark = { verb: effect.verb, resource: effect.resource };
    if (effect.resource.startsWith("file:")) {
      root ??= fileResource(workspace).replace(/\/$/, "");
      if (isWithin(effect.resource, root)) mark.relative = effect.resource.slice(root.length) || "/";
    }
    if (effect.verb === "unknown" || hasTag(effect, "unreadable")) {
      code ??= codeOf(action);
      mark.code = code;
    }
    if (isExposed(effect)) mark.exposed = true;
    if (hasTag(effect, "regenerable")) mark.regenerable = true;
    return mark;
  });
}

function depthOf({ resource }: Mark): number {
  return resource.split("/").length;
}

function parentOf(mark: Mark): Mark {
  if (mark.relative === "/") return mark;
  const above = (path: string): string => path.slice(0, path.lastIndexOf("/"));
  const resource = above(mark.resource);
  return mark.relative ? { ...mark, resource, relative: above(mark.relative) || "/" } : { ...mark, resource };
}

function distinct(marks: Mark[]): Mark[] {
  return [...new Map(marks.map((mark) => [JSON.stringify(mark), mark])).values()];
}

/** Few enough marks to log: the deepest give way to their folders, down to one level below the host. */
function condense(marks: Mark[]): Mark[] {
  let kept = distinct(marks);
  for (let depth = mostLevels; kept.length > mostMarks && depth > 4; depth--) {
    if (!kept.some((mark) => depthOf(mark) >= depth)) continue;
    kept = distinct(kept.map((mark) => (depthOf(mark) >= depth ? parentOf(mark) : mark)));
  }
  return kept.toSorted((a, b) => Number(b.exposed ?? 0) - Number(a.exposed ?? 0)).slice(0, mostMarks);
}

export function footprintOf(attempt: Attempt): Footprint {
  const { agent, run, step, action, verified } = attempt;
  const call = digest(JSON.stringify([action.tool, action.args]));
  return {
    agent,
    run,
    step,
    tool: action.tool,
    call,
    marks: condense(marksOf(attempt)),
    ...(verified && { verified }),
  };
}
