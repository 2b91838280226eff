import { runStream } from "@qualm/core";
import type { EventLog, RowFilter } from "@qualm/log";
import { unknownRun } from "../journal.ts";

/** What an audit reads: a runtime, or an export that `openExport` has opened. */
export interface History {
  log: EventLog;
  /** It holds one run, without the fleet's events round it. */
  isPartial?: boolean;
}

/** A part of history. Each field narrows it. */
export interface Scope {
  /** With the runs that it delegated. */
  run?: string;
  agent?: string;
  /** In milliseconds since 1970, both included. */
  since?: number;
  until?: number;
  /** Positions, neither included. */
  after?: number;
  before?: number;
}

/** As much of a scope as the database can apply, which is all but the agent. */
export async function filterFor(log: EventLog, scope: Scope): Promise<Omit<RowFilter, "types">> {
  const { run, since, until, after, before } = scope;
  const streams = run === undefined ? undefined : await log.family(runStream(run));
  if (run !== undefined && !streams?.includes(runStream(run))) throw unknownRun(run);
  return { streams, since, until, after, before };
}

/** Names a step across the fleet. */
export function stepKey(run: string | undefined, step: string): string {
  return `${run}/${step}`;
}
