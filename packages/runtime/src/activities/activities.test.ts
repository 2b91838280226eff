import { expect, it, vi } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch.ts";
import { withRun } from "../drive.ts";
import { startRun } from "../operations/start.ts";
import { pretend } from "../testing/fleet-history.ts";
import { effectOn, openOffice } from "../testing/office.ts";
import { perform } from "./activities.ts";

async function driveOne(isLeaving, work) {
  const { runtime } = await openOffice();
  const steps = ["a", "b"].map((id) => ({ id, tool: "pretend", args: effectOn("modify", `app://shop/${id}`) }));
  const run = await startRun(runtime, { folder: scratchFolder(), steps });
  return withRun({ runtime, wake: async () => {}, isLeaving }, run, 0, work);
}

it("lets go of a run that was lost to this process, and starts no step of it", async () => {
  const acts = vi.spyOn(pretend, "run").mockClear();
  const performed = driveOne(
    () => false,
    (drive) => {
      drive.interruption.abort(new Error("Another process has it."));
      return perform(drive, "execute");
    },
  );
  await expect(performed).rejects.toThrow("Another process has it.");
  expect(acts).not.toHaveBeenCalled();
});

it("hands a run back after the step in hand when its host is leaving", async () => {
  const acts = vi.spyOn(pretend, "run").mockClear();
  const move = await driveOne(
    () => acts.mock.calls.length > 0,
    (drive) => perform(drive, "execute"),
  );
  expect([move, acts.mock.calls.length]).toEqual([{ do: "execute" }, 1]);
});
