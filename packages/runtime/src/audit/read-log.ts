import { type EventType, eventSchemas, InputError, type Json, overlaps, runOfStream, type Verdict } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";
import { filterFor, type History, type Scope } from "./history.ts";
import { RunStarts } from "./run-starts.ts";
import { summaryOf } from "./summary.ts";

export interface LogQuery extends Scope {
  /** Types, or their first parts: `step` stands for every `step.*`. */
  types?: string[];
  /** These two keep only decisions. */
  verdict?: Verdict;
  resource?: string;
  /** Found anywhere in the event's data, in any case. */
  text?: string;
  newestFirst?: boolean;
  limit?: number;
}

export interface LogEntry {
  position: number;
  at: string;
  stream: string;
  /** The event's number in its stream. */
  version: number;
  type: EventType;
  run?: string;
  step?: string;
  agent?: string;
  summary: string;
  erased?: true;
  data: Json;
}

export interface LogPage {
  entries: LogEntry[];
  /** Where to go on: give it as `after`, or with `newestFirst`, as `before`. */
  cursor: number;
  /** The limit was reached, so there may be more. */
  isFull: boolean;
}

const defaultLimit = 100;

/** One page of the log, redacted. */
export async function readLog({ log }: History, query: LogQuery = {}): Promise<LogPage> {
  const { newestFirst, limit = defaultLimit } = query;
  const starts = new RunStarts(log);
  const entries: LogEntry[] = [];
  let cursor = (newestFirst ? query.before : query.after) ?? 0;
  for await (const page of log.pages({ ...(await filterFor(log, query)), types: typesFor(query), newestFirst })) {
    await starts.fetchAll(page.map(({ stream }) => stream));
    for (const event of page) {
      if (entries.length >= limit) return { entries, cursor, isFull: true };
      cursor = event.position;
      if (!matches(event, query)) continue;
      const agent = ownAgentOf(event) ?? starts.known(event.stream)?.agent;
      if ((query.agent ?? agent) === agent) entries.push(entryOf(event, agent));
    }
  }
  return { entries, cursor, isFull: false };
}

/** Every event of a run and of the runs below it, in order. */
export async function timelineOf(history: History, run: string): Promise<LogEntry[]> {
  return (await readLog(history, { run, limit: Number.POSITIVE_INFINITY })).entries;
}

export function entryOf(event: LoggedEvent, agent: string | undefined = ownAgentOf(event)): LogEntry {
  const { position, stream, version, type, data, isErased: erased } = event;
  const step = "step" in data && typeof data.step === "string" ? data.step : undefined;
  const [at, run, summary] = [new Date(event.at).toISOString(), runOfStream(stream), summaryOf(event)];
  return { position, at, stream, version, type, run, step, agent, summary, erased, data: data as Json };
}

function ownAgentOf({ type, data }: LoggedEvent): string | undefined {
  if (type === "step.checked") return data.case.agent;
  return "agent" in data ? data.agent : undefined;
}

function typesFor({ types, verdict, resource }: LogQuery): EventType[] | undefined {
  const all = Object.keys(eventSchemas) as EventType[];
  const named = types?.flatMap((name) => {
    const found = all.filter((type) => type === name || type.startsWith(`${name}.`));
    if (found.length > 0) return found;
    throw new InputError(`There is no type of event ${JSON.stringify(name)}. The types are ${all.join(", ")}.`);
  });
  const wantsDecisions = verdict !== undefined || resource !== undefined;
  return wantsDecisions ? (named ?? all).filter((type) => type === "step.checked") : named;
}

function matches({ type, data }: LoggedEvent, { verdict, resource, text }: LogQuery): boolean {
  if (type === "step.checked") {
    if (verdict !== undefined && data.decision.verdict !== verdict) return false;
    if (resource !== undefined && !data.case.effects.some((effect) => overlaps(effect.resource, resource)))
      return false;
  }
  return (
    text === undefined || JSON.stringify(data).toLowerCase().includes(JSON.stringify(text).slice(1, -1).toLowerCase())
  );
}
