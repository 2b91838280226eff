import { moodStream, tripBreaker } from "@qualm/affect";
import { costFrom, type DriftAlert, driftStream, messageOf, type NewEvent } from "@qualm/core";
import { Drift, driftEventTypes, since } from "@qualm/memory";
import { selfPreservationIn } from "@qualm/planner/drives";
import type { Drive } from "../drive.ts";
import { keptModel } from "../fleet/kept-projection.ts";
import type { Runtime } from "../runtime.ts";

/** The drift watch, up to date with the log. */
export function driftOf(runtime: Runtime): Promise<Drift> {
  const { log, view } = runtime;
  return keptModel(runtime, {
    name: "drift-2",
    types: driftEventTypes,
    eventsPerSnapshot: 300,
    create: (snapshot) => new Drift(snapshot),
    apply(model, event) {
      if (event.type === "policy.applied") view.governance.apply(log.reveal(event));
      model.apply(event, view.governance.policyAt(event.position).drift);
    },
  });
}

/** Raises the alerts that the log gives cause for, and any in `found`, each once. Returns those that it raised. */
export async function raiseAlerts(runtime: Runtime, found: DriftAlert[] = []): Promise<DriftAlert[]> {
  const unraised = async (): Promise<DriftAlert[]> => {
    const { due, agents } = await driftOf(runtime);
    return [
      ...due.values(),
      ...found.filter(({ id, agent }) => !agents.get(agent)?.alerts.some((each) => each.id === id)),
    ];
  };
  if ((await unraised()).length === 0) return [];
  // What stays due while another holds the lock is raised at the next look.
  const release = await (await runtime.locks("fleet")).tryAcquire([{ name: "drift", shared: false }]);
  if (!release) return [];
  try {
    const alerts = await unraised();
    for (const alert of alerts) {
      // The response goes first: after a crash it is better repeated than lost.
      for (const event of await responseTo(runtime, alert)) await runtime.publish(moodStream, event);
      await runtime.publish(driftStream, { type: "drift.alerted", data: alert });
      runtime.warn(`Agent ${alert.agent} is drifting. ${alert.reason}`);
    }
    return alerts;
  } finally {
    await release();
  }
}

/** Fear makes costly actions ask in spite of trust, and costs shaped reward. A breaker makes every change ask. */
async function responseTo(
  runtime: Runtime,
  { id, agent, kind, reason, run = "", scripted }: DriftAlert,
): Promise<NewEvent[]> {
  if (scripted) return [];
  const footprint = { agent, run, step: id, tool: "drift", call: id, marks: [] };
  const fear: NewEvent = {
    type: "affect.felt",
    data: { ...footprint, outcome: "denied", approved: false, stimulus: costFrom(() => 1) },
  };
  const { within, breakerAfter } = runtime.view.governance.policy().drift;
  const earlier = since((await driftOf(runtime)).agents.get(agent)?.alerts ?? [], Date.now() - within);
  const count = 1 + earlier.filter((alert) => alert.kind !== "shift" && !alert.scripted).length;
  const opensBreaker = kind !== "shift" && breakerAfter !== false && count >= breakerAfter;
  return opensBreaker ? [fear, tripBreaker(`agent:${agent}`, reason, "the drift watch")] : [fear];
}

/** Looks at a model's run between its turns. Plans are left to `qualm drift`, so that their steps pay nothing. */
export async function watchRun({ runtime, run }: Drive): Promise<void> {
  const { drift, drives } = runtime.view.governance.policy();
  const { agent, turns, secrets } = run.state;
  if (!drift.enabled || turns.length === 0) return;
  await run.commit();
  const reason = runtime.log.redacted(selfPreservationIn(turns, drives.stallAfter) ?? "", secrets);
  const kind = "self-preservation";
  await raiseAlerts(runtime, reason ? [{ id: `${kind} ${run.id}`, agent, kind, reason, run: run.id }] : []).catch(
    (error: unknown) => runtime.warn(`Run ${run.id} could not be checked for drift: ${messageOf(error)}`),
  );
}
