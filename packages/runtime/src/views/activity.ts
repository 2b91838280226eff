import { feel, type Temper } from "@qualm/affect";
import { type AffectSettings, type EventType, type Json, runOfStream, type Verdict } from "@qualm/core";
import type { LoggedEvent } from "@qualm/log";
import { keptModel } from "../fleet/kept-projection.ts";
import type { Runtime } from "../runtime.ts";

export interface AgentActivity {
  lastAt: number;
  /** The verdicts of its latest checks, oldest first, each by its first letter: `a` is allow, and `?` is ask. */
  verdicts: string;
  /** How it felt after each of its latest experiences, oldest first. */
  tempers: Temper[];
  /** Earlier tempers have been dropped. */
  isCutShort?: true;
}

/** An agent whose verdict cited a scar. */
export interface Flinch {
  agent: string;
  run: string;
  at: number;
}

interface Snapshot {
  agents?: [string, AgentActivity][];
  flinches?: [string, Flinch[]][];
}

export const verdictLetters: Record<Verdict, string> = { allow: "a", protect: "p", ask: "?", deny: "d" };

const most = { agents: 10_000, verdicts: 100, tempers: 50, scars: 1000, flinches: 30 };
const types: EventType[] = ["step.checked", "affect.felt", "affect.reset"];

/** The recent past of each agent and each scar, of which the mood keeps only the present. */
export class Activity {
  readonly agents: Map<string, AgentActivity>;
  /** By the scar's id. */
  readonly flinches: Map<string, Flinch[]>;

  constructor(snapshot?: Json) {
    const { agents, flinches } = (snapshot ?? {}) as Snapshot;
    this.agents = new Map(agents);
    this.flinches = new Map(flinches);
  }

  apply({ type, data, at, stream }: LoggedEvent, settings: AffectSettings): void {
    if (type === "step.checked") {
      const { agent, readings } = data.case;
      const activity = this.#of(agent, at);
      activity.verdicts = (activity.verdicts + verdictLetters[data.decision.verdict]).slice(-most.verdicts);
      for (const { id } of readings?.affect?.scars ?? [])
        this.#flinch(id, { agent, run: runOfStream(stream) ?? stream, at });
    } else if (type === "affect.felt" || type === "affect.reset") {
      const activity = this.#of(data.agent, at);
      const calm: Temper = { fear: {}, frustration: 0, regret: 0, at, streak: 0 };
      const latest = activity.tempers.at(-1);
      const next = type === "affect.felt" ? feel(latest, data, at, settings) : calm;
      if (next === latest || activity.tempers.push(next) <= most.tempers) return;
      activity.tempers.shift();
      activity.isCutShort = true;
    }
  }

  snapshot(): Json {
    const snapshot: Snapshot = { agents: [...this.agents], flinches: [...this.flinches] };
    return snapshot as Json;
  }

  #of(agent: string, at: number): AgentActivity {
    const activity = this.agents.get(agent) ?? { lastAt: at, verdicts: "", tempers: [] };
    activity.lastAt = at;
    keepLatest(this.agents, agent, activity, most.agents);
    return activity;
  }

  #flinch(scar: string, flinch: Flinch): void {
    const known = this.flinches.get(scar) ?? [];
    if (known.length < most.flinches && !known.some(({ agent }) => agent === flinch.agent))
      keepLatest(this.flinches, scar, [...known, flinch], most.scars);
  }
}

function keepLatest<Value>(map: Map<string, Value>, key: string, value: Value, mostKeys: number): void {
  map.delete(key);
  if (map.set(key, value).size > mostKeys) map.delete(`${map.keys().next().value}`);
}

/** Up to date with the log. */
export async function activityOf(runtime: Runtime): Promise<Activity> {
  const { view } = runtime;
  await view.catchUp();
  return keptModel(runtime, {
    name: "activity-1",
    types,
    eventsPerSnapshot: 5000,
    create: (snapshot) => new Activity(snapshot),
    apply: (model, event) => model.apply(event, view.governance.policyAt(event.position).affect),
  });
}
