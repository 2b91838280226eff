import { type Budget, messageOf, openSteps, type StepState } from "@qualm/core";
import type { Drive } from "../drive.ts";
import type { Call } from "../gate/call.ts";
import { childRunId } from "../ids.ts";
import { controlTools, sleepTool } from "./control-tools.ts";
import { childShare, childStart, ensureChild, finishWithChild } from "./delegate.ts";

export function isControlCall({ tool }: Call): boolean {
  return controlTools.includes(tool);
}

/** Starts a step that holds no process: a sleep, or a child run. */
export async function suspend(drive: Drive, step: StepState, call: Call, approval: string | undefined): Promise<void> {
  const { runtime, run } = drive;
  const { id } = step.spec;
  let wait: { until: number } | { child: string; lent: Budget };
  try {
    if (call.tool === sleepTool) wait = { until: Date.now() + sleepTool.schema.parse(call.action.args).for };
    else {
      const { budget } = childStart(drive, step, childShare(run.state, step)).data;
      wait = { child: childRunId(run.id, run.state.steps.indexOf(step) + 1, step.failures), lent: budget };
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
    if (step.child) await finishWithChild(drive, step, step.child);
    else if ((step.notBefore ?? 0) <= Date.now())
      run.record({ type: "step.finished", data: { step: step.spec.id, part: "main", ok: true, output: null } });
  }
}
