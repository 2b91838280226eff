import { messageOf, openSteps, type StepState } from "@qualm/core";
import type { Drive } from "../drive.ts";
import type { Call } from "../gate/call.ts";
import { childRunId } from "../ids.ts";
import { controlTools, sleepTool } from "./control-tools.ts";
import { childStart, ensureChild, outcomeOfChild } from "./delegate.ts";

export function isControlCall({ tool }: Call): boolean {
  return controlTools.includes(tool);
}

/** Starts a step that holds no process: a sleep, or a child run. */
export async function suspend(drive: Drive, step: StepState, call: Call, approval: string | undefined): Promise<void> {
  const { runtime, run } = drive;
  const { id } = step.spec;
  let wait: { until: number } | { child: string };
  try {
    if (call.tool === sleepTool) wait = { until: Date.now() + sleepTool.schema.parse(call.action.args).for };
    else {
      childStart(drive, step);
      wait = { child: childRunId(run.id, run.state.steps.indexOf(step) + 1, step.failures) };
    }
  } catch (error) {
    return run.record({ type: "step.invalid", data: { step: id, error: messageOf(error) } });
  }
  run.record(
    { type: "step.started", data: { step: id, part: "main", home: runtime.homeId(), approval } },
    { type: "step.suspended", data: { step: id, ...wait } },
  );
  await run.commit();
  await ensureChild(drive, step);
}

/** Finishes the suspended steps whose time has come or whose child run has ended. */
export async function finishSuspended(drive: Drive): Promise<void> {
  const { run } = drive;
  for (const step of openSteps(run.state)) {
    if (step.status !== "suspended") continue;
    const isDue = (step.notBefore ?? Number.POSITIVE_INFINITY) <= Date.now();
    const outcome = step.child ? await outcomeOfChild(drive, step.child) : isDue && { ok: true, output: null };
    if (outcome) run.record({ type: "step.finished", data: { step: step.spec.id, part: "main", ...outcome } });
  }
}
