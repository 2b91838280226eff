import { setImmediate as nextTurn } from "node:timers/promises";
import type { Check } from "@qualm/core";
import { referencedSteps } from "@qualm/planner";
import type { Drive } from "../drive.ts";
import { actorOf } from "../gate/actor.ts";
import { gate } from "../gate/gate.ts";
import { requestApproval } from "../steps/approval.ts";
import { feel } from "../steps/feel.ts";

const stepsPerTurn = 200;

/** Vets a whole plan before its first step, so that one which is bound to be denied changes nothing. */
export async function check(drive: Drive): Promise<void> {
  const { runtime, run } = drive;
  const { steps, start } = run.state;
  const actor = actorOf(run);
  const asks: Check[] = [];

  // A lone step is checked in a moment anyway.
  for (const [index, step] of steps.length > 1 || start.review ? steps.entries() : []) {
    // Heartbeats and other runs need the event loop.
    if (index % stepsPerTurn === stepsPerTurn - 1) await nextTurn();
    const { id, when, tool, args, undo, verify } = step.spec;
    if (referencedSteps({ id, tool, args, undo, verify }).some((other) => other !== id)) continue;
    // What can't be assessed yet, such as a table that an earlier step creates, is checked when its turn comes.
    const gated = await gate(runtime, actor, step.spec, { purpose: "vet" }).catch(() => undefined);
    const decision = gated?.check.decision;
    if (gated && decision?.verdict === "ask") asks.push(gated.check);
    if (gated && decision?.verdict === "deny" && when === undefined) {
      run.record({ type: "step.checked", data: gated.check });
      return feel(drive, step, { outcome: "denied", story: decision.reasons.join(" ") });
    }
  }

  run.record({ type: "plan.vetted", data: { asks } });
  if (start.review && steps[0]) {
    const reason = `The plan's ${steps.length} steps await review; ${asks.length} of them would ask.`;
    requestApproval(run, { kind: "plan", step: steps[0].spec.id, reasons: [reason] });
  }
}
