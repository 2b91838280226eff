/** Workflows run on this queue, which every worker of one log serves. Several logs can share a Temporal namespace. */
export function sharedQueue(logId: string): string {
  return `qualm-${logId}`;
}

/** Activities run on the queue of the workers that hold the run's workspace. */
export function hostQueue(shared: string, host: string): string {
  return `${shared}@${host}`;
}

export const runWorkflowType = "run";
export const fireWorkflowType = "fire";
export const wakeSignalName = "wake";

/** All that Temporal learns of a run. Prompts, arguments and outputs stay in the log. */
export interface RunInput {
  run: string;
  host: string;
  /** How long the run waits for a worker on its host before it needs attention. */
  patienceMs: number;
  /** Continue as new after this many activities, or sooner if Temporal suggests it. */
  mostActivities: number;
  /** The activity to begin with, if not `check`. */
  first?: "execute" | "plan";
}
