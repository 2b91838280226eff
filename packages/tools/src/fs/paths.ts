import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { type Effect, messageOf, type Outcome, type Place, pathOf, withTildeAs } from "@qualm/core";
import { fileEffect } from "@qualm/effects";
import { z } from "zod";
import { statOf } from "../capture/entry.ts";

export const textSchema = z.string().refine((text) => !text.includes("\0"), "must not contain a NUL character");
export const pathSchema = textSchema.min(1).max(4096);

/** A path with its links resolved, and the effect of acting on it. */
export interface Target {
  path: string;
  effect: Effect;
}

/** The file tools act inside Qualm's process, where these paths lead to its own variables and open files. */
function isOwnProcess(path: string): boolean {
  const id = /^\/proc\/(\d+)\//.exec(path)?.[1];
  return (
    /^\/(proc\/(thread-)?self|dev\/(fd|std))/.test(path) || (id !== undefined && existsSync(`/proc/self/task/${id}`))
  );
}

/** `write` follows a last link, as opening does; `replace` and `delete` act on the name itself. */
export function targetOf(use: "read" | "write" | "replace" | "delete", given: string, place: Place): Target {
  const follow = use === "read" || use === "write";
  // Whoever deletes a bare `~` means a stray folder of that name.
  const meant = given === "~" ? given : withTildeAs(place.env.HOME ?? homedir(), given);
  const name = follow ? meant : meant.replace(/(.)\/+$/, "$1");
  const read = fileEffect("read", name, place, { follow });
  const path = pathOf(read.resource) ?? name;
  if (isOwnProcess(path)) return { path, effect: { ...read, tags: ["governance"] } };
  if (use === "read") return { path, effect: read };

  const stats = statOf(path);
  const verb = use === "delete" ? use : stats ? "modify" : "create";
  return { path, effect: fileEffect(verb, path, place, { follow, recursive: !follow && stats?.isDirectory() }) };
}

export function untouched(problem: unknown): Outcome {
  return { ok: false, output: null, error: messageOf(problem), untouched: true };
}
