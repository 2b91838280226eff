import { type EventType, peak, runStream } from "@qualm/core";
import { type LogEntry, readLog } from "../audit/read-log.ts";
import { type StateAt, stateAt } from "../audit/state-at.ts";
import { assertRunExists } from "../operations/report.ts";
import type { Runtime } from "../runtime.ts";

const markOfType = {
  "approval.requested": "questions",
  "step.undone": "undos",
  "scar.formed": "harm",
  "breaker.opened": "harm",
  "breaker.tripped": "harm",
  "drift.alerted": "harm",
} as const satisfies Partial<Record<EventType, string>>;

export type Mark = (typeof markOfType)[keyof typeof markOfType];

/** A stretch of the log by its positions, both included, and where in it something notable happened. */
export interface Track {
  from: number;
  to: number;
  /** The log's last position. */
  end: number;
  /** Where to look first: the run's last event, or else the stretch's. */
  focus: number;
  /** How many positions a bar covers. */
  width: number;
  bars: Record<Mark, number>[];
}

export type EventLine = Omit<LogEntry, "data">;

export interface Scene extends Pick<StateAt, "event" | "run"> {
  /** The event and those round it. */
  nearby: EventLine[];
  policy: number;
  /** The most troubled agents. */
  troubled: { agent: string; fear: number; frustration: number }[];
  scars: NonNullable<StateAt["fleet"]>["scars"];
  scarCount: number;
  breakers: NonNullable<StateAt["fleet"]>["breakers"];
}

const mostBars = 120;
const usualLength = 2000;
const marginOfRun = 20;
const eventsEitherSide = 7;
const mostListed = 6;

/** By default, the latest events. With a run, those from a little before it to a little after it. */
export async function trackOf({ log }: Runtime, wanted: { from?: number; to?: number; run?: string }): Promise<Track> {
  const end = await log.lastPosition();
  let { from, to } = wanted;
  let focus: number | undefined;
  if (wanted.run !== undefined) {
    await assertRunExists(log, wanted.run);
    const stream = runStream(wanted.run);
    from ??= ((await log.first(stream))?.position ?? 0) - marginOfRun;
    focus = (await log.last(stream))?.position ?? end;
    to ??= focus + marginOfRun;
  }
  to = Math.min(end, to ?? end);
  from = Math.max(1, Math.min(to, from ?? to - usualLength + 1));

  const width = Math.max(1, Math.ceil((to - from + 1) / mostBars));
  const bars = Array.from({ length: Math.ceil((to - from + 1) / width) }, () => ({ questions: 0, undos: 0, harm: 0 }));
  const types = Object.keys(markOfType) as (keyof typeof markOfType)[];
  for (const { stretch, type, count } of await log.store.histogram(types, { after: from - 1, before: to + 1, width })) {
    const bar = bars[stretch];
    if (bar) bar[markOfType[type as keyof typeof markOfType]] += count;
  }
  return { from, to, end, focus: focus ?? to, width, bars };
}

/** How things stood at a position, or if retention has left a gap there, at the nearest event. */
export async function sceneAt(runtime: Runtime, position: number): Promise<Scene> {
  const earlier = await readLog(runtime, { before: position + 1, newestFirst: true, limit: eventsEitherSide + 1 });
  const later = await readLog(runtime, { after: position, limit: eventsEitherSide });
  const nearest = (earlier.entries[0] ?? later.entries[0])?.position ?? position;
  const { event, run, fleet } = await stateAt(runtime, { position: nearest }, true);
  const { policy = 0, feelings = [], scars = [], breakers = [] } = fleet ?? {};
  return {
    event,
    run,
    nearby: [...earlier.entries.reverse(), ...later.entries].map(({ data: _data, ...line }) => line),
    policy,
    troubled: feelings
      .map(({ agent, fear, frustration }) => ({ agent, fear: peak(fear), frustration }))
      .filter(({ fear, frustration }) => fear + frustration > 0)
      .sort((a, b) => b.fear + b.frustration - (a.fear + a.frustration))
      .slice(0, mostListed),
    scars: scars.slice(0, mostListed),
    scarCount: scars.length,
    breakers: breakers.slice(0, mostListed),
  };
}
