import { realpathSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { durationSchema, fileResource, InputError, messageOf } from "@qualm/core";
import { openExport } from "@qualm/log";
import type { History, Scope } from "@qualm/runtime";
import { type Command, InvalidArgumentError } from "commander";
import { z } from "zod";
import { linesOf } from "../arguments.ts";
import { type JsonOption, withReadOnlyRuntime } from "../connect.ts";

export interface HistoryOptions extends JsonOption {
  from?: string;
}

export type WindowOptions = Pick<Scope, "agent" | "since" | "until">;

/** A time as ISO 8601, or as how long ago it was. */
export function time(text: string): number {
  const ago = durationSchema.safeParse(text).data;
  if (ago !== undefined) return Date.now() - ago;
  // Alone, a date would be read as UTC, though a date with a time is read as local.
  const parsed = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  // `Date` would take 31 February for 3 March.
  if (Number.isNaN(parsed) || !z.iso.date().safeParse(text.slice(0, 10)).success)
    throw new InvalidArgumentError('Expected a time, such as "2h" (ago) or "2027-01-02T03:00Z".');
  return parsed;
}

/** A URI as it is, and a path as the gate names it: with its links resolved, as far as those still exist. */
export function resource(text: string): string {
  return /^[a-z][a-z0-9+.-]*:/.test(text) ? text : fileResource(realPath(resolve(text)));
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return join(realPath(dirname(path)), basename(path));
  }
}

export function withWindowOptions(command: Command): Command {
  return command
    .option("--agent <name>", "only this agent's")
    .option("--since <time>", 'from this time on: "2h" (ago), or ISO 8601', time)
    .option("--until <time>", "up to this time", time)
    .hook("preAction", () => {
      const { since = 0, until = Number.POSITIVE_INFINITY } = command.opts<WindowOptions>();
      if (since > until) throw new InputError("--since is later than --until.");
    });
}

export function withHistoryOptions(command: Command): Command {
  return command
    .option("--from <file>", "read an export instead of the log; - for standard input")
    .option("--json", "print the result as JSON");
}

export async function withHistory<Result>(
  { from }: HistoryOptions,
  work: (history: History) => Promise<Result>,
): Promise<Result> {
  if (from === undefined) return withReadOnlyRuntime(work);
  const history = await openExport(linesOf(from));
  try {
    return await work(history);
  } finally {
    await history.log.close();
  }
}

export async function save(file: string, text: string): Promise<void> {
  await writeFile(file, text).catch((error: unknown) => {
    throw new InputError(`${file} can't be written: ${messageOf(error)}`);
  });
}
