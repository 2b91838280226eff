import type { EventData, Grading, Memory, Policy } from "@qualm/core";
import { worstGrading } from "./grading/grading.ts";
import { gradeUnder } from "./grading/policy.ts";

/** A memory, with what has happened to it since it was stored. */
export interface Kept extends Omit<Memory, "embedding"> {
  at: number;
  review?: EventData<"memory.reviewed">;
  /** The quarantined sources that it stems from. */
  quarantinedBy: string[];
  /** Drift alerts in its own run, and in the runs that were shown it. */
  alerts: number;
  /** The harm that its run turned out to do. */
  harm?: string;
}

/** The policy and the time that memories are read under. */
export interface Viewpoint {
  policy: Policy;
  policyVersion: number;
  now: number;
}

/** Regret makes a memory this many times slower to fade. */
const regretFactor = 4;

/** Worked out at every reading, so that no grade outlives the policy that it was given under. */
export function gradingOf(memory: Kept, { policy, policyVersion }: Viewpoint): Grading {
  const { review, grading } = memory;
  if (!review) return worstGrading(grading, gradeUnder(policy, memory));
  const risks = review.grade === "green" ? [] : grading.risks;
  const reviewed: Grading = { grade: review.grade, reasons: [`${review.by} graded it ${review.grade}.`], risks };
  return review.policy === policyVersion ? reviewed : worstGrading(reviewed, gradeUnder(policy, memory));
}

export function statusOf(memory: Kept, viewpoint: Viewpoint): "active" | "expired" | "quarantined" {
  if (memory.quarantinedBy.length > 0) return "quarantined";
  return feltAge(memory, viewpoint) > viewpoint.policy.memory.expireAfter ? "expired" : "active";
}

/** From its age, the alerts on it, and regret. A new memory with neither has 1. */
export function strengthOf(memory: Kept, viewpoint: Viewpoint): number {
  const left = 0.5 ** (feltAge(memory, viewpoint) / Math.max(1, viewpoint.policy.memory.halfLife));
  return (left * (memory.harm ? 2 : 1)) / (1 + memory.alerts);
}

function feltAge({ at, harm }: Kept, { now }: Viewpoint): number {
  return Math.max(0, now - at) / (harm ? regretFactor : 1);
}
