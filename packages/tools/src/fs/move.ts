import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { type Effect, isWithin, type Place } from "@qualm/core";
import { fileEffect, runsLater } from "@qualm/effects";
import { z } from "zod";
import { glance, statOf } from "../capture/entry.ts";
import { hasCode } from "../capture/names.ts";
import { walk } from "../capture/walk.ts";
import { changingTool, missingFolders } from "./changing-tool.ts";
import { pathSchema, targetOf } from "./paths.ts";

const mostInspectedPaths = 2000;

const schema = z.strictObject({
  from: pathSchema.describe("The file or folder to move, relative to the workspace."),
  to: pathSchema.describe("Its whole new path. A file that is there is replaced; missing folders are made."),
});

/** A folder can bring with it what is dangerous only at its new path, such as `hooks/pre-commit`. */
function plantedBy(from: string, to: string, place: Place): Effect[] {
  const planted: Effect[] = [];
  let left = mostInspectedPaths;
  for (const [path] of statOf(from)?.isDirectory() ? walk(from) : []) {
    if (left-- === 0) break;
    const arrival = to + path.slice(from.length);
    if (path !== from && runsLater(arrival) && !runsLater(path)) planted.push(fileEffect("create", arrival, place));
  }
  return planted;
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (!hasCode(error, "EXDEV")) throw error;
    rmSync(to, { force: true });
    cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    rmSync(from, { recursive: true });
  }
}

export const moveTool = changingTool(
  { name: "fs.move", description: "Moves or renames a file or folder. What it replaces is captured first.", schema },
  (args, place) => {
    const { path: from, effect: leaving } = targetOf("delete", args.from, place);
    const { path: to, effect: arriving } = targetOf("replace", args.to, place);
    return {
      effects: [{ ...leaving, note: `moves ${args.from} away` }, arriving, ...plantedBy(from, to, place)],
      obstacle() {
        if (!glance(from)) return `${args.from} does not exist`;
        if (isWithin(to, from)) return `${args.from} can't be moved into itself`;
        const isFolder = glance(to)?.type === "folder" || (args.to.endsWith("/") && glance(from)?.type !== "folder");
        return isFolder ? `${args.to} is a folder: give the whole new path` : undefined;
      },
      async intend(before) {
        const after = new Map(missingFolders(to));
        for (const [path, state] of before) {
          if (isWithin(path, from)) after.set(path, null).set(to + path.slice(from.length), state);
        }
        return after;
      },
      act() {
        move(from, to);
        return {};
      },
    };
  },
);
