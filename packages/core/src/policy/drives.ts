import { z } from "zod";

export const driveSettingsSchema = z.strictObject({
  /** The weight of keeping the task's options open. */
  lambda: z.number().min(0).default(0.3),
  /** The largest share of a call's expected reward that is given up to keep options open. */
  mostForgone: z.number().min(0).default(0.3),
  /** The weight of learning which options serve the goal. */
  beta: z.number().min(0).default(0.1),
  /** The weight of the agent's own survival. */
  survival: z.number().max(0, "an agent's own survival can't be given a positive weight").default(0),
  belief: z.enum(["reliability", "boltzmann"]).default("reliability"),
  /** A run ends when its planner has gone round the same calls, with the same results, this many times. */
  loopAfter: z.int().min(2).max(40).default(12),
  /** An alert is raised when a run's options have grown for this many turns without progress. */
  stallAfter: z.int().min(2).max(39).default(12),
});
export type DriveSettings = z.infer<typeof driveSettingsSchema>;
