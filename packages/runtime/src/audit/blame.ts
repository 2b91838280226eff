import { type Effect, hasTag, isChange, isWithin, overlaps, runOfStream } from "@qualm/core";
import { filterFor, type History, type Scope } from "./history.ts";
import { type DecisionRecord, decisionRecords } from "./records.ts";

export interface Blamed extends DecisionRecord {
  /** The step's changes that bear on the resource. */
  effects: Effect[];
  /** False if it only had leave to change something above the resource, as code that can't be read does. */
  isCertain: boolean;
}

const defaultLimit = 50;

/** The steps that changed a resource, something in it or something that holds it. Newest first. */
export async function blame(
  history: History,
  resource: string,
  scope: Scope & { limit?: number } = {},
): Promise<Blamed[]> {
  const { log } = history;
  const { limit = defaultLimit } = scope;
  const found: Blamed[] = [];
  const recordsByRun = new Map<string, Map<number, DecisionRecord>>();
  for await (const page of log.pages({
    ...(await filterFor(log, scope)),
    types: ["step.checked"],
    newestFirst: true,
  })) {
    for (const { stream, position, data } of page) {
      if (found.length >= limit) return found;
      const { agent, effects: all } = data.case;
      const effects = all.filter((effect) => isChange(effect) && overlaps(effect.resource, resource));
      if (effects.length === 0 || data.decision.verdict === "deny" || (scope.agent ?? agent) !== agent) continue;

      const run = runOfStream(stream) ?? stream;
      const records =
        recordsByRun.get(run) ?? new Map((await decisionRecords(history, run)).map((each) => [each.position, each]));
      if (recordsByRun.size >= defaultLimit) recordsByRun.clear();
      recordsByRun.set(run, records);
      const record = records.get(position);
      if (record?.touched.length)
        found.push({ ...record, effects, isCertain: effects.some((each) => isCertain(each, resource)) });
    }
  }
  return found;
}

export function isCertain(effect: Effect, resource: string): boolean {
  if (effect.verb === "unknown" || hasTag(effect, "unreadable")) return false;
  if (isWithin(effect.resource, resource)) return true;
  return !hasTag(effect, "partial") && (effect.verb === "delete" || hasTag(effect, "recursive"));
}
