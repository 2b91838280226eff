import { type Json, policyStream, runOfStream, strictness } from "@qualm/core";
import { ConflictError, type EventLog, type LoggedEvent } from "@qualm/log";
import type { Runtime } from "../runtime.ts";
import type { PolicyVersion } from "./policies.ts";
import { openProjection, type Projection } from "./projection.ts";

export type CanaryRecord = {
  decisions: number;
  /** Steps, as `run/step`, that it held back more than the current policy would, less those that a person rejected. */
  stopped: string[];
  /** The latest that it held back less. */
  letThrough: string[];
  /** One of those that did harm. */
  harmed?: string;
};

const mostRemembered = 10_000;

/** How a canary's verdicts have differed from the current policy's. */
class Canary {
  readonly #version: number;
  readonly #stopped: Set<string>;
  readonly #letThrough: Set<string>;
  #decisions: number;
  #harmed: string | undefined;

  constructor(version: number, snapshot?: Json) {
    const { decisions = 0, stopped, letThrough, harmed } = (snapshot ?? {}) as Partial<CanaryRecord>;
    this.#version = version;
    this.#decisions = decisions;
    this.#stopped = new Set(stopped);
    this.#letThrough = new Set(letThrough);
    this.#harmed = harmed;
  }

  apply({ type, data, stream }: LoggedEvent): void {
    if (type === "step.checked" && data.policy === this.#version && data.baseline) {
      this.#decisions++;
      const difference = strictness(data.decision.verdict) - strictness(data.baseline);
      if (difference === 0) return;
      const steps = difference > 0 ? this.#stopped : this.#letThrough;
      steps.add(`${runOfStream(stream)}/${data.step}`);
      if (steps.size > mostRemembered) steps.delete(`${steps.values().next().value}`);
    } else if (type === "approval.answered" && !data.approved) {
      this.#stopped.delete(`${runOfStream(stream)}/${data.step}`);
    } else if (type === "affect.felt" && data.outcome === "harmed") {
      const step = `${data.run}/${data.step}`;
      if (this.#letThrough.has(step)) this.#harmed = step;
    }
  }

  snapshot(): CanaryRecord {
    const [stopped, letThrough] = [[...this.#stopped], [...this.#letThrough]];
    return { decisions: this.#decisions, stopped, letThrough, harmed: this.#harmed };
  }
}

const opened = new WeakMap<PolicyVersion, Projection<Canary>>();

export async function recordOfCanary(log: EventLog, canary: PolicyVersion, maySave: boolean): Promise<CanaryRecord> {
  const projection =
    opened.get(canary) ??
    (await openProjection<Canary>(
      log,
      {
        name: `canary-1/${canary.version}`,
        types: ["step.checked", "approval.answered", "affect.felt"],
        startsAfter: canary.position,
        eventsPerSnapshot: 500,
        create: (snapshot) => new Canary(canary.version, snapshot),
        apply: (model, event) => model.apply(event),
      },
      maySave,
    ));
  opened.set(canary, projection);
  await projection.catchUp();
  return projection.model.snapshot();
}

/** Withdraws the canary if its record is bad. */
export async function reviewCanary(runtime: Runtime): Promise<void> {
  const { log, view } = runtime;
  const head = await log.head(policyStream);
  await view.catchUp();
  const canary = view.governance.policies.onTrial;
  if (canary?.trial.mode !== "canary") return;

  const { decisions, stopped, harmed } = await recordOfCanary(log, canary, true);
  const { stops, share } = view.governance.policy(canary.version).canary;
  if (!harmed && (stopped.length < stops || stopped.length < share * decisions)) return;
  const reason = harmed
    ? `It let step ${harmed} run, which did harm.`
    : `It stopped ${stopped.length} steps in ${decisions} decisions, where the current policy would not.`;
  const data = { version: canary.version, by: "qualm", reason };
  try {
    await runtime.publish(policyStream, { type: "policy.withdrawn", data }, head);
  } catch (error) {
    // Another worker has withdrawn it, or a person has replaced it.
    if (!(error instanceof ConflictError)) throw error;
    await view.catchUp();
  }
}
