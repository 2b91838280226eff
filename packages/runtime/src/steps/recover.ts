import { type Act, clip, isChange, type Part, pathOf, type StepState } from "@qualm/core";
import type { Drive } from "../drive.ts";
import { restore, withStepLease } from "../undo/restore.ts";
import { requestApproval } from "./approval.ts";

const firstRetryMs = 250;
const longestRetryMs = 60_000;

/**
 * Writes off an attempt whose process died, if running it again can't double an effect or lose anyone's work.
 * Otherwise returns why it can't.
 */
export async function writeOff(drive: Drive, step: StepState, part: Part, act: Act): Promise<string | undefined> {
  const changes = act.effects.filter(isChange);
  let obstacle: string | undefined;
  if (changes.length === 0) obstacle = undefined;
  else if (act.home !== drive.runtime.homeId())
    obstacle = "it began under another state folder, and may still be running";
  else if (changes.some(({ recovery }) => recovery === "impossible")) obstacle = "not all of its effects were captured";
  else {
    const { refused } = await restore(drive, step, act, {});
    if (refused.length > 0) {
      const causes = refused.map(({ resource, reason }) => `${pathOf(resource) ?? resource} (${reason})`);
      obstacle = `restoring is not safe for ${clip(causes.join(", "), 500)}`;
    }
  }
  if (obstacle && !act.idempotent) return obstacle;
  const reason = obstacle
    ? "It was cut short, and is safe to repeat."
    : "It was cut short, and what it had done is restored.";
  drive.run.record({ type: "step.reset", data: { step: step.spec.id, part, reason, restored: !obstacle } });
  // Once the lease is let go, others may build on the restored state, so the log must know of it first.
  await drive.run.commit();
  return undefined;
}

/** Takes up a step that was running when its process died. */
export async function recover(drive: Drive, step: StepState, act: Act): Promise<void> {
  const obstacle = await withStepLease(drive, step, () => writeOff(drive, step, "main", act));
  if (!obstacle) return;
  requestApproval(drive.run, {
    kind: "unknown-outcome",
    step: step.spec.id,
    reasons: [
      `The outcome of step ${step.spec.id} is unknown: its process died, and ${obstacle}.`,
      "Look at what it did. Approve to run it again, approve with --done if it took effect, or reject to roll back.",
    ],
  });
}

/** Takes back what a failed attempt did, and sets the time of the next. */
export async function prepareRetry(drive: Drive, step: StepState, act: Act): Promise<void> {
  const { id } = step.spec;
  const [refusal] = (await withStepLease(drive, step, () => restore(drive, step, act, {}))).refused;
  if (refusal) {
    const error = `${step.error} It can't be retried: ${refusal.resource}: ${refusal.reason}`;
    drive.run.record({ type: "step.invalid", data: { step: id, error } });
    return;
  }
  const restored = act.untouched || act.effects.every(({ recovery }) => recovery !== "impossible");
  const until = Date.now() + Math.min(longestRetryMs, firstRetryMs * 2 ** (step.failures - 1));
  const reason = `Retry ${step.failures} of ${step.spec.retries}.`;
  drive.run.record({ type: "step.reset", data: { step: id, part: "main", reason, restored, until } });
}
