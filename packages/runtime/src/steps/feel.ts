import type { Experience } from "@qualm/affect";
import type { NewEvent, RunState, StepState } from "@qualm/core";
import type { Drive } from "../drive.ts";
import { actorOf } from "../gate/actor.ts";
import { attemptOf } from "../gate/readings.ts";
import type { Runtime } from "../runtime.ts";

type Felt = Pick<Experience, "outcome" | "story" | "by">;

/** The affect events that a step's outcome gives rise to. Routine work gives none. */
export function feelingsAbout(
  runtime: Runtime,
  run: { id: string; state: RunState },
  step: StepState,
  felt: Felt,
): NewEvent[] {
  if (!step.check) return [];
  const { mood, governance } = runtime.view;
  const { case: subject, decision } = step.check;
  const attempt = attemptOf(runtime, actorOf(run), step.spec.id, subject);
  // What runs despite an objection was let through by trust or by a grant.
  const approved = step.approved || (decision.verdict === "allow" && decision.sources.length > 0);
  return mood.react({ approved, cost: decision.cost, ...attempt, ...felt }, Date.now(), governance.policy());
}

/** Logs the feelings, and takes them in before this process checks anything else. */
export async function feel({ runtime, run }: Drive, step: StepState, felt: Felt): Promise<void> {
  const events = feelingsAbout(runtime, run, step, felt);
  if (events.length === 0) return;
  run.record(...events);
  await run.commit();
  await runtime.view.catchUp();
}
