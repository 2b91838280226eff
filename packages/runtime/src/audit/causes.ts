import { describeEffect, type Effect, isChange, overlaps, runOfStream } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import { isCertain } from "./blame.ts";
import type { DecisionRecord } from "./records.ts";

/** Something that one run did, and that bore on another. */
export interface Link {
  from: string;
  to: string;
  kind: "delegated" | "changed" | "scarred" | "tripped";
  /** A clause that follows the name of the run `from`. */
  what: string;
}

export interface Window {
  since: number;
  until: number;
}

/** The runs that came into a step's way, or that it came into the way of, within a window. */
export async function linksOf(log: EventLog, records: readonly DecisionRecord[], window: Window): Promise<Link[]> {
  return [...(await sharedResources(log, records, window)), ...(await warnings(log, records, window))];
}

/** For each step, the last change by another run to what it worked on, and the next use by another run of what it changed. */
async function sharedResources(log: EventLog, records: readonly DecisionRecord[], window: Window): Promise<Link[]> {
  const earlier = new Map<DecisionRecord, Link>();
  const later = new Map<DecisionRecord, Link>();
  const bySubject = indexByResource(records);
  // A verdict that was only a question changed nothing, so its links wait until its step starts.
  const waiting = new Map<string, [DecisionRecord, Link][]>();
  for await (const page of log.pages({ ...window, types: ["step.checked", "step.started"] })) {
    for (const { type, stream, position, data } of page) {
      const key = `${stream}/${data.step}`;
      if (type === "step.started") {
        for (const [record, link] of waiting.get(key) ?? []) earlier.set(record, link);
        waiting.delete(key);
        continue;
      }
      const run = runOfStream(stream) ?? stream;
      const causes: [DecisionRecord, Link][] = [];
      for (const effect of data.case.effects) {
        for (const [record, own] of bySubject(effect.resource)) {
          if (record.run === run) continue;
          if (position < record.position && surelyChanges(effect, own)) {
            causes.push([record, changeLink(run, data.step, effect, record.run, record.step)]);
          } else if (position > record.position && record.started && !later.has(record) && surelyChanges(own, effect)) {
            later.set(record, changeLink(record.run, record.step, own, run, data.step));
          }
        }
      }
      if (causes.length > 0) waiting.set(key, causes);
    }
  }
  return [...earlier.values(), ...later.values()];
}

/** Finds the records' effects that overlap a resource, looking at each distinct resource of theirs once. */
function indexByResource(records: readonly DecisionRecord[]): (resource: string) => [DecisionRecord, Effect][] {
  const index = new Map<string, [DecisionRecord, Effect][]>();
  for (const record of records) {
    for (const effect of record.evidence.effects) {
      const uses = index.get(effect.resource) ?? [];
      // The first and the latest use of a resource are the ones that can have a neighbour in another run.
      index.set(effect.resource, [...uses.slice(0, 1), [record, effect]]);
    }
  }
  const entries = [...index];
  return (resource) => entries.flatMap(([own, uses]) => (overlaps(own, resource) ? uses : []));
}

function surelyChanges(change: Effect, use: Effect): boolean {
  return isChange(change) && isCertain(change, use.resource);
}

function changeLink(from: string, step: string, effect: Effect, to: string, user: string): Link {
  return {
    from,
    to,
    kind: "changed",
    what: `in step ${step} ${describeEffect(effect)}, which step ${user} then works on`,
  };
}

/** Scars and open breakers that one run left and another's verdict cited. */
async function warnings(log: EventLog, records: readonly DecisionRecord[], window: Window): Promise<Link[]> {
  const runs = new Set(records.map(({ run }) => run));
  const origins = new Map<string, Omit<Link, "to">>();
  for await (const { type, data, stream } of log.events({
    until: window.until,
    types: ["scar.formed", "breaker.opened"],
  })) {
    if (type === "scar.formed")
      origins.set(data.id, { from: data.run, kind: "scarred", what: `left a scar: ${data.story}` });
    else
      origins.set(data.reason, {
        from: `${runOfStream(stream)}`,
        kind: "tripped",
        what: `opened a breaker: ${data.reason}`,
      });
  }
  const links: Link[] = [];
  if (origins.size === 0) return links;
  for await (const { stream, data } of log.events({ ...window, types: ["step.checked"] })) {
    const { affect, breakers = [] } = data.case.readings ?? {};
    const cited = [...(affect?.scars ?? []).map(({ id }) => id), ...breakers.map(({ reason }) => reason)];
    const to = runOfStream(stream) ?? stream;
    for (const origin of cited.flatMap((name) => origins.get(name) ?? [])) {
      if (origin.from !== to && (runs.has(to) || runs.has(origin.from))) links.push({ ...origin, to });
    }
  }
  return links;
}
