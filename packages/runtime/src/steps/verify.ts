import { messageOf, type Outcome, type StepState } from "@qualm/core";
import { expectationHolds, fillIn } from "@qualm/planner";
import type { Drive } from "../drive.ts";
import { actorOf } from "../gate/actor.ts";
import { assessCall } from "../gate/call.ts";
import { objectionTo } from "../gate/companions.ts";
import { act } from "./act.ts";
import { feel } from "./feel.ts";
import { awaitLease } from "./leases.ts";
import { resultsFor } from "./results.ts";

/** A harmful command usually exits 0, so a verify that fails is what tells of harm. */
export async function verify(drive: Drive, step: StepState): Promise<void> {
  const { run } = drive;
  let outcome: Outcome | undefined;
  try {
    outcome = await runVerify(drive, step);
  } catch (error) {
    // A verify that could not run says nothing about harm.
    run.record({ type: "step.invalid", data: { step: step.spec.id, error: messageOf(error) } });
  }
  if (!outcome || drive.interruption.signal.aborted) return;
  await feel(drive, step, outcome.ok ? { outcome: "succeeded" } : { outcome: "harmed", story: step.error });
}

async function runVerify(drive: Drive, step: StepState): Promise<Outcome | undefined> {
  const { runtime, run } = drive;
  if (!step.spec.verify) return undefined;
  const { tool, args, expect } = step.spec.verify;
  const actor = actorOf(run);
  const call = await assessCall(runtime, actor, fillIn({ tool, args }, resultsFor(run.state, step.spec)), true);
  const objection = objectionTo(runtime, actor, step, "verify", call, false);
  if (objection) throw new Error(objection);

  const release = await awaitLease(runtime, call.assessment.effects, () => drive.interruption.signal.aborted);
  if (!release) return undefined;
  try {
    return await act(drive, step, call, { part: "verify", judge: (outcome) => heldTo(expect, outcome) });
  } finally {
    await release();
  }
}

function heldTo(expect: string | undefined, outcome: Outcome): Outcome {
  if (expect === undefined || !outcome.ok) return outcome;
  try {
    return expectationHolds(expect, outcome.output) ? outcome : { ...outcome, ok: false, error: `expected ${expect}` };
  } catch (error) {
    return { ...outcome, ok: false, error: messageOf(error) };
  }
}
