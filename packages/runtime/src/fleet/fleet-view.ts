import { EventEmitter } from "node:events";
import { Mood, moodEventTypes } from "@qualm/affect";
import { type EventType, fleetStream, governanceEvents, runOfStream } from "@qualm/core";
import type { EventLog } from "@qualm/log";
import type { Trust } from "@qualm/trust";
import { type Governance, loadGovernance } from "./governance.ts";
import { openProjection, type Projection } from "./projection.ts";

const governanceTypes = Object.keys(governanceEvents) as EventType[];
/** What people append to a run that another process may be driving. */
const interventionTypes: EventType[] = ["run.cancel_requested", "approval.answered"];

/** What this process knows of the whole fleet. */
export interface FleetView {
  governance: Governance;
  mood: Mood;
  /** Loaded on first use, as only a costly action consults it. */
  trust(): Promise<Trust>;
  catchUp(): Promise<void>;
  /** Calls `listener` when a person has cancelled or answered the run, or given the fleet an order. Returns its remover. */
  onIntervention(run: string, listener: () => void): () => void;
}

export async function openFleetView(log: EventLog, maySave: boolean): Promise<FleetView> {
  const governance = await loadGovernance(log);

  const interventions = new EventEmitter().setMaxListeners(0);
  const { model: mood, catchUp } = await openProjection<Mood>(
    log,
    {
      name: "mood-2",
      types: [...governanceTypes, ...interventionTypes, ...moodEventTypes],
      eventsPerSnapshot: 500,
      create: (snapshot) => new Mood(snapshot),
      apply(model, event) {
        if (governanceTypes.includes(event.type)) {
          governance.apply(log.reveal(event));
          if (event.stream === fleetStream) interventions.emit(fleetStream);
        } else if (interventionTypes.includes(event.type)) interventions.emit(`run:${runOfStream(event.stream)}`);
        else model.apply(event, governance.policyAt(event.position));
      },
    },
    maySave,
  );

  let trust: Promise<Projection<Trust>> | undefined;
  return {
    governance,
    mood,
    catchUp,
    async trust() {
      trust ??= openTrust(log, maySave).catch((error: unknown) => {
        trust = undefined;
        throw error;
      });
      const projection = await trust;
      await projection.catchUp();
      return projection.model;
    },
    onIntervention(run, listener) {
      interventions.on(`run:${run}`, listener).on(fleetStream, listener);
      return () => interventions.off(`run:${run}`, listener).off(fleetStream, listener);
    },
  };
}

async function openTrust(log: EventLog, maySave: boolean): Promise<Projection<Trust>> {
  const { Trust, trustEventTypes } = await import("@qualm/trust");
  return openProjection<Trust>(
    log,
    {
      name: "trust-2",
      types: [...trustEventTypes],
      eventsPerSnapshot: 10,
      create: (snapshot) => new Trust(snapshot),
      apply: (model, event) => model.apply(event),
    },
    maySave,
  );
}
