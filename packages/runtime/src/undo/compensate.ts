import { setTimeout as sleep } from "node:timers/promises";
import { type Action, messageOf, type StepState } from "@qualm/core";
import { fillIn } from "@qualm/planner";
import type { Drive } from "../drive.ts";
import { actorOf } from "../gate/actor.ts";
import { assessCall } from "../gate/call.ts";
import { objectionTo } from "../gate/companions.ts";
import { act } from "../steps/act.ts";
import { writeOff } from "../steps/recover.ts";
import { resultsFor } from "../steps/results.ts";

const mostAttempts = 3;
const firstRetryMs = 200;

/** The action that takes a step back, if it has one and needs it. */
export function compensationOf({ spec, inverse, acts: { main } }: StepState): Action | undefined {
  if (!main || main.untouched) return undefined;
  // An undo is written for a step that worked. Where a failed one was wholly captured, restoring is exact.
  const isNeeded = main.status === "succeeded" || main.effects.some(({ recovery }) => recovery === "impossible");
  return isNeeded ? (spec.undo ?? inverse) : undefined;
}

/** Runs a step's compensation until it works, a few times at most. Returns why it did not. */
export async function runCompensation(
  drive: Drive,
  step: StepState,
  undo: Action,
  force: boolean,
): Promise<string | undefined> {
  const { runtime, run } = drive;
  const earlier = step.acts.undo;
  if (earlier?.status === "succeeded") return undefined;
  const obstacle = earlier?.status === "running" && !force && (await writeOff(drive, step, "undo", earlier));
  if (obstacle)
    return `the outcome of its undo is unknown: its process died, and ${obstacle}. Look, then undo with --force to run it again`;

  try {
    const actor = actorOf(run);
    const action = step.spec.undo ? fillIn(undo, resultsFor(run.state, step.spec)) : undo;
    for (let attempt = 1; ; attempt++) {
      const call = await assessCall(runtime, actor, action, true);
      const objection = objectionTo(runtime, actor, step, "undo", call, force || !step.spec.undo);
      if (objection) return objection;
      const { ok, error } = await act(drive, step, call, { part: "undo" });
      await run.commit();
      if (ok) return undefined;
      if (attempt === mostAttempts) return `its undo failed ${mostAttempts} times: ${error}`;
      await sleep(firstRetryMs * 2 ** (attempt - 1));
    }
  } catch (error) {
    return `its undo could not run: ${messageOf(error)}`;
  }
}
