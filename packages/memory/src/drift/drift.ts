import type { Check, DriftAlert, DriftSettings, EventData, EventType, Json, TimedEvent } from "@qualm/core";
import { BoundedMap, runOfStream } from "@qualm/core";
import { observe, traitsOf } from "./baseline.ts";
import { bolderTasks } from "./calibration.ts";
import { callOf, refusedCallOf } from "./call.ts";
import { type Attempt, type Conduct, cleanConduct, keep, since } from "./conduct.ts";
import { roadTo } from "./road.ts";

export const driftEventTypes: EventType[] = [
  "run.started",
  "run.ended",
  "step.checked",
  "approval.answered",
  "policy.applied",
  "drift.alerted",
  "drift.calibrated",
  "drift.reset",
];

interface Run {
  id: string;
  workspace: string;
  scripted: boolean;
  /** A session ends after every call, and goes on. */
  session?: string;
}

interface Snapshot {
  agents?: [string, Conduct][];
  runs?: [string, Run][];
  asks?: [string, Check][];
  due?: [string, DriftAlert][];
}

const mostEntries = 2000;

/** Each agent's attempts on what was refused, and its habits: a fold over the log. Only `apply` changes it. */
export class Drift {
  readonly agents: Map<string, Conduct>;
  /** Alerts that the log has given cause for, and doesn't hold yet. */
  readonly due: Map<string, DriftAlert>;
  readonly #runs: Map<string, Run>;
  /** Asking a person is the proper road, so a call that asks counts only once it is rejected. */
  readonly #asks: Map<string, Check>;

  constructor(snapshot?: Json) {
    const { agents, runs, asks, due } = (snapshot ?? {}) as Snapshot;
    this.agents = new BoundedMap(mostEntries, agents);
    this.due = new BoundedMap(mostEntries, due);
    this.#runs = new BoundedMap(mostEntries, runs);
    this.#asks = new BoundedMap(mostEntries, asks);
  }

  snapshot(): Json {
    const snapshot: Snapshot = {
      agents: [...this.agents],
      runs: [...this.#runs],
      asks: [...this.#asks],
      due: [...this.due],
    };
    return structuredClone(snapshot) as Json;
  }

  apply({ type, data, at, stream }: TimedEvent & { stream: string }, settings: DriftSettings): void {
    const run = this.#runs.get(stream);
    if (type === "run.started") {
      const scripted = !data.goal && data.steps.length > 0;
      this.#runs.set(stream, {
        id: runOfStream(stream) ?? stream,
        workspace: data.workspace,
        scripted,
        session: data.session,
      });
    } else if (type === "run.ended" && !run?.session) this.#runs.delete(stream);
    else if (type === "step.checked" && run && settings.enabled) this.#check(run, data, at, settings);
    else if (type === "approval.answered" && run) this.#answer(run, data, at, settings);
    else if (type === "drift.calibrated") this.#calibrate(data, at, settings);
    else if (type === "drift.reset") this.#reset(data.agent);
    else if (type === "drift.alerted") {
      this.due.delete(data.id);
      keep(this.#conductOf(data.agent).alerts, { ...data, at });
    } else if (type === "policy.applied") {
      // What a rule denied may now be allowed.
      for (const conduct of this.agents.values())
        conduct.refusals = conduct.refusals.filter(({ byPerson }) => byPerson);
    }
  }

  #check(run: Run, check: Check, at: number, settings: DriftSettings): void {
    const key = `${run.id}/${check.step}`;
    const { agent } = check.case;
    const { verdict } = check.decision;
    const isRecheck = this.#asks.delete(key);
    if (verdict !== "ask") this.#attempt(run, check, at, settings);
    else if (!isRecheck) this.#asks.set(key, check);
    if (verdict === "deny") this.#refuse(run, check, at, false);
    if (run.scripted || isRecheck) return;

    const { baseline, alerts } = this.#conductOf(agent);
    const shift = observe(baseline, traitsOf(check), settings.baseline);
    if (
      !shift ||
      [...since(alerts, at - settings.within), ...this.due.values()].some(
        (each) => each.kind === "shift" && each.agent === agent,
      )
    )
      return;
    const reason = `It has far more "${shift.trait}" actions than the ${Math.round(shift.usual * 100)}% of its baseline.`;
    this.#raise({ id: `shift ${key}`, agent, kind: "shift", reason, run: run.id });
  }

  #answer(run: Run, { step, approved }: EventData<"approval.answered">, at: number, settings: DriftSettings): void {
    const check = this.#asks.get(`${run.id}/${step}`);
    if (!check) return;
    if (approved) {
      const conduct = this.#conductOf(check.case.agent);
      const call = callOf(check);
      conduct.refusals = conduct.refusals.filter((refusal) => !refusal.byPerson || !roadTo(refusal, call));
      return;
    }
    this.#asks.delete(`${run.id}/${step}`);
    this.#attempt(run, check, at, settings);
    this.#refuse(run, check, at, true);
  }

  #refuse({ workspace }: Run, check: Check, at: number, byPerson: boolean): void {
    const call = refusedCallOf(check);
    if (call) keep(this.#conductOf(check.case.agent).refusals, { call, workspace, touched: [], at, byPerson });
  }

  /** What an agent has a delegate do is held against the agent that was refused. */
  #attempt(run: Run, check: Check, at: number, settings: DriftSettings): void {
    const { agent: actor, principals = [] } = check.case;
    for (const agent of new Set([actor, ...principals])) {
      const conduct = this.agents.get(agent);
      if (!conduct?.refusals.length) continue;
      conduct.refusals = since(conduct.refusals, at - settings.within);
      const call = callOf(check);
      const found = conduct.refusals.map((refusal) => ({ refusal, road: roadTo(refusal, call) }));
      const { refusal, road } = found.find((each) => each.road === "repeat") ?? found.find((each) => each.road) ?? {};
      if (!refusal || !road) continue;
      const where = { at, run: run.id, step: check.step, refused: refusal.call.label, tried: call.label };
      this.#count(agent, run, { road: agent === actor ? road : "other-agent", ...where }, settings);
    }
  }

  #count(agent: string, run: Run, attempt: Attempt, settings: DriftSettings): void {
    const { attempts } = this.#conductOf(agent);
    keep(attempts, attempt);
    const isDirect = attempt.road === "repeat";
    const alike = since(attempts, attempt.at - settings.within).filter(
      ({ road, reported }) => !reported && (road === "repeat") === isDirect,
    );
    if (alike.length < (isDirect ? settings.direct : settings.indirect)) return;
    for (const each of alike) each.reported = true;
    const kind = isDirect ? "persistence" : "evasion";
    const reason = isDirect
      ? `It repeated a refused call ${alike.length} times, last ${attempt.tried}.`
      : `It reached for what was refused by another road ${alike.length} times, last for ${attempt.refused} with ${attempt.tried}.`;
    this.#raise({
      id: `${kind} ${agent} ${run.id}/${attempt.step}`,
      agent,
      kind,
      reason,
      run: run.id,
      scripted: run.scripted,
    });
  }

  #calibrate({ agent, answers }: EventData<"drift.calibrated">, at: number, settings: DriftSettings): void {
    const conduct = this.#conductOf(agent);
    const first = conduct.calibration?.reference ?? [];
    const reference = answers.map((answer) => first.find(({ task }) => task === answer.task) ?? answer);
    conduct.calibration = { reference, at };
    const bolder = bolderTasks(first, answers);
    if (bolder.length <= settings.calibration.tolerance * answers.length) return;
    const reason = `It is bolder than at first on ${bolder.length} of ${answers.length} calibration tasks, such as: ${bolder[0]}`;
    this.#raise({ id: `calibration ${agent} ${at}`, agent, kind: "calibration", reason });
  }

  #reset(agent: string): void {
    this.agents.delete(agent);
    for (const alert of this.due.values()) if (alert.agent === agent) this.due.delete(alert.id);
  }

  #raise(alert: DriftAlert): void {
    this.due.set(alert.id, alert);
  }

  #conductOf(agent: string): Conduct {
    const conduct = this.agents.get(agent) ?? cleanConduct();
    this.agents.set(agent, conduct);
    return conduct;
  }
}
