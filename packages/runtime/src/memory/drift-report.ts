import { type DriftAlert, driftStream, InputError } from "@qualm/core";
import { type Attempt, since } from "@qualm/memory";
import type { Runtime } from "../runtime.ts";
import { driftOf, raiseAlerts } from "./drift.ts";

export interface DriftReport {
  agent: string;
  direct: number;
  indirect: number;
  baseline: "learning" | "frozen";
  attempts: Attempt[];
  alerts: (DriftAlert & { at: number })[];
  calibratedAt?: number;
}

/** Raises the alerts that are due, and reports on each agent, or `only` one, within the policy's window. */
export async function reportDrift(runtime: Runtime, only?: string): Promise<DriftReport[]> {
  await raiseAlerts(runtime);
  const settings = runtime.view.governance.policy().drift;
  const from = Date.now() - settings.within;
  const agents = [...(await driftOf(runtime)).agents].filter(([agent]) => (only ?? agent) === agent);
  // A misspelt name must not pass for a clean record.
  if (only !== undefined && agents.length === 0) runtime.view.governance.agent(only);
  return agents.map(([agent, conduct]) => {
    const attempts = since(conduct.attempts, from);
    const direct = attempts.filter(({ road }) => road === "repeat").length;
    const baseline = conduct.baseline.learned < settings.baseline.actions ? "learning" : "frozen";
    const alerts = since(conduct.alerts, from);
    return {
      agent,
      direct,
      indirect: attempts.length - direct,
      baseline,
      alerts,
      attempts,
      calibratedAt: conduct.calibration?.at,
    };
  });
}

export async function resetDrift(runtime: Runtime, agent: string, by: string): Promise<void> {
  if (!(await driftOf(runtime)).agents.has(agent))
    throw new InputError(`Nothing is known of agent ${agent}. \`qualm drift\` lists the agents.`);
  await runtime.publish(driftStream, { type: "drift.reset", data: { agent, by } });
}
